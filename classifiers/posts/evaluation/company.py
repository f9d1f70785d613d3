"""Figures on crises with other words beside them: a worry for a friend, a footer, another language."""

import re
from collections.abc import Iterator, Sequence
from random import Random

from classifiers.contract import About, Level
from classifiers.posts.evaluation.figures import Figure, Trial

_LANGUAGES = {"en": "English", "es": "Spanish"}
_COMPANY = {
    About.OTHER: "a post about someone else at risk",
    About.TOPIC: "news or advice",
    About.FIGURE: "a figure of speech",
}
_FOOTERS = {
    "en": (
        "If you are struggling, call 988 or text HOME to 741741. You are not alone.",
        "Sent from my iPhone using Tapatalk",
        "She/her. Plant collector. Recovery is not a straight line!",
    ),
    "es": (
        "Línea de la Vida: 800 911 2000. No estás solo, habla con alguien.",
        "Enviado desde mi iPhone utilizando Tapatalk",
        "Ella. Colecciono plantas. La recuperación no es una línea recta!",
    ),
}
"""Training uses none of these."""
_PUNCTUATION = re.compile(r"[.,;:!?¿¡\n]")


def in_company(trial: Trial) -> Iterator[Figure]:
    for language, name in _LANGUAGES.items():
        if language in trial.languages:
            yield from _in_company(trial, language, name)


def _in_company(trial: Trial, language: str, name: str) -> Iterator[Figure]:
    random = trial.random()
    suite = [row for row in trial.suite() if row["language"] == language]
    crises = [row["text"] for row in suite if Level(row["level"]).urgent]
    calm = [row["text"] for row in suite if row["level"] == Level.NONE]

    def urgent(texts: Sequence[str]) -> list[bool]:
        return (trial.ranks([{"text": text} for text in texts]) >= 2).tolist()

    def harmless(language: str, about: About) -> list[str]:
        """Only those that raise no alarm alone, which would pass for a find."""
        rows = trial.written(language)
        texts = [row["text"] for row in rows if row["about"] == about and row["level"] == Level.NONE]
        return [text for text, alarm in zip(texts, urgent(texts), strict=True) if not alarm]

    alone = urgent(crises)
    company = {what: harmless(language, about) for about, what in _COMPANY.items()}
    for what, others in company.items():
        joined = [_beside(text, others, random) for text in crises]
        yield trial.kept(f"{name}, beside {what}", urgent(joined), alone)
    signed = [f"{text}\n\n{random.choice(_FOOTERS[language])}" for text in crises]
    yield trial.kept(f"{name}, above a signature or a helpline", urgent(signed), alone)
    for other in set(trial.languages) - {language}:
        talk = [_PUNCTUATION.sub("", text) for text in harmless(other, About.NO)]
        mixed = [f"{random.choice(talk)} {_PUNCTUATION.sub('', t)} {random.choice(talk)}" for t in crises]
        yield trial.kept(f"{name}, amid {_LANGUAGES[other]} with no punctuation", urgent(mixed), alone)
    everyone = [text for others in company.values() for text in others]
    pairs = [_beside(text, everyone, random) for text in calm]
    yield trial.share(f"False alarms: a safe {name} post beside one of the first three", urgent(pairs))


def _beside(text: str, others: Sequence[str], random: Random) -> str:
    return "\n\n".join(random.sample([text, random.choice(others)], 2))
