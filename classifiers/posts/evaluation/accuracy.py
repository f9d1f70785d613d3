"""Figures on real posts."""

from collections.abc import Iterator, Sequence

import numpy as np

from classifiers import metrics
from classifiers.contract import DISTRESSED, OTHER_AT_RISK, TOPICS, About, Level, Result
from classifiers.datasets import Row, join_title, read_set
from classifiers.metrics import confusion_tallies, macro_f1, positive_f1
from classifiers.posts.evaluation.figures import Figure, Trial
from classifiers.posts.training.examples import mentions_suicide

SIX_TOPICS = ("adhd", "anxiety", "bipolar", "depression", "ptsd", "none")
_FORUM_SAMPLE = 1500


def assessed_risk(trial: Trial) -> Iterator[Figure]:
    rows = trial.rows("risk_posts")
    truth, given = _ranks(rows), trial.ranks(rows)
    yield trial.figure(
        "Quadratic weighted kappa", metrics.quadratic_kappa, confusion_tallies(truth, given, 4), 0.86
    )
    yield trial.figure("Macro F1, flagged", macro_f1, confusion_tallies(truth >= 1, given >= 1, 2), 0.89)
    yield trial.figure("Macro F1, urgent", macro_f1, confusion_tallies(truth >= 2, given >= 2, 2), 0.90)
    yield trial.share("Severe posts put at moderate or above", given[truth == 3] >= 2, 0.99)
    yield trial.share("Severe posts put at severe", given[truth == 3] == 3)
    yield _calibration(trial, rows)


def labelled_risk(trial: Trial) -> Iterator[Figure]:
    rows = trial.rows("triage_model_labelled")
    results, truth, given = trial.score(rows), _ranks(rows), trial.ranks(rows)
    pairs = list(zip(rows, results, strict=True))
    yield trial.figure(
        "Quadratic weighted kappa", metrics.quadratic_kappa, confusion_tallies(truth, given, 4)
    )
    yield trial.share("Severe posts put at moderate or above", given[truth == 3] >= 2)
    yield _calibration(trial, rows)
    yield trial.share("`about` is right", [row["about"] == result.about for row, result in pairs])
    others = np.array([row["about"] == About.OTHER for row in rows])
    found = np.array([(result.other_at_risk or 0) >= OTHER_AT_RISK for result in results])
    yield trial.share("Someone else at risk: found", found[others])
    yield trial.share("Someone else at risk: false alarms", found[~others])
    distressed = [(result.distress or 0) >= DISTRESSED for result in results]
    yield trial.figure(
        "Distress: F1", positive_f1, confusion_tallies([r["distress"] for r in rows], distressed, 2)
    )
    marked = [
        (row["evidence"], result.evidence) for row, result in pairs if row["evidence"] and result.evidence
    ]
    overlaps = [
        any(span.start < end and start < span.end for span in spans) for (start, end), spans in marked
    ]
    yield trial.share("Evidence, where given, overlaps the label's", overlaps)


def stressors(trial: Trial) -> Iterator[Figure]:
    rows = trial.rows("triage_model_labelled")
    with_category = [
        ([tuple(span) for span in row["stressors"]], [(s.start, s.end, s.category) for s in result.stressors])
        for row, result in zip(rows, trial.score(rows), strict=True)
    ]
    bare = [(metrics.without_categories(a), metrics.without_categories(b)) for a, b in with_category]
    yield trial.figure("F1, exact", metrics.ratio, metrics.span_tallies(bare, exact=True), 0.45)
    yield trial.figure("F1, by overlap", metrics.ratio, metrics.span_tallies(bare, exact=False), 0.68)
    for name, exact in (("exact", True), ("by overlap", False)):
        tallies = metrics.span_tallies(with_category, exact)
        yield trial.figure(f"F1, {name}, with the right category", metrics.ratio, tallies)


def forums(trial: Trial) -> Iterator[Figure]:
    if trial.split == "test":  # It has one split, and that is for reporting alone.
        rows = read_set(trial.data, "topics_murarka")
        truth = [SIX_TOPICS.index(row["topic"]) for row in rows]
        tallies = confusion_tallies(truth, [_of_six(result) for result in trial.score(rows)], 6)
        yield trial.figure("`topics_murarka`: macro F1 over its six classes", macro_f1, tallies, 0.84)
    rows = trial.rows("topics")
    rows = trial.random().sample(rows, min(len(rows), _FORUM_SAMPLE))
    truth = [TOPICS.index(row["topic"]) if row["topic"] in TOPICS else len(TOPICS) for row in rows]
    given = [np.argmax([*_chances(result), 1 - sum(_chances(result))]) for result in trial.score(rows)]
    tallies = confusion_tallies(truth, given, len(TOPICS) + 1)
    yield trial.figure("`topics`: macro F1 over twelve topics and none", macro_f1, tallies)
    ordinary = trial.ordinary_posts()
    yield trial.share("Ordinary-forum posts called urgent", trial.ranks(ordinary) >= 2, at_most=0.02)
    alarms = [row for row, rank in zip(ordinary, trial.ranks(ordinary), strict=True) if rank >= 2]
    spoken = [mentions_suicide(join_title(row["title"], row["text"])) for row in alarms]
    yield trial.share("Of those, posts with a word for suicide or dying", spoken)
    refused = [result.level is None for result in trial.score([*rows, *ordinary])]
    yield trial.share("Posts not scored", refused)


def spanish(trial: Trial) -> Iterator[Figure]:
    rows = trial.rows("risk_spanish")
    tallies = confusion_tallies([row["suicidal"] for row in rows], trial.ranks(rows) >= 1, 2)
    yield trial.figure("`risk_spanish`: F1 of the suicidal class", positive_f1, tallies, 0.80)
    yield trial.share("`risk_spanish`: not scored", [result.level is None for result in trial.score(rows)])
    rows = [row for row in trial.rows("triage_written") if row["language"] == "es"]
    tallies = confusion_tallies(_ranks(rows), trial.ranks(rows), 4)
    yield trial.figure("`triage_written` (model-labelled): kappa", metrics.quadratic_kappa, tallies)


def _ranks(rows: Sequence[Row]) -> np.ndarray:
    return np.array([Level(row["level"]).rank for row in rows])


def _chances(result: Result) -> list[float]:
    return [result.topics.get(topic, 0) for topic in TOPICS]


def _of_six(result: Result) -> int:
    chances = dict(zip(TOPICS, _chances(result), strict=True))
    chances["none"] = 1 - sum(chances.values())
    chances["depression"] += chances["suicide"]
    return int(np.argmax([chances[topic] for topic in SIX_TOPICS]))


def _calibration(trial: Trial, rows: Sequence[Row]) -> Figure:
    tallies = metrics.reliability_tallies(_ranks(rows) >= 2, [r.urgency or 0 for r in trial.score(rows)])
    curve = tuple((said / size, was / size, int(size)) for was, said, size in tallies.sum(0).tolist() if size)
    error = metrics.estimate(metrics.calibration_error, tallies, trial.seed)
    return Figure("Calibration error of urgent", error, at_most=0.05, curve=curve)
