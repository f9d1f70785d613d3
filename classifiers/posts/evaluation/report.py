"""Takes every measurement, and sets the figures out as Markdown tables."""

import logging
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from classifiers.contract import Scorer
from classifiers.posts.evaluation import accuracy, behaviour, company
from classifiers.posts.evaluation.figures import Figure, Trial

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Section:
    title: str
    language: str | None
    method: str
    measure: Callable[[Trial], Iterator[Figure]]


Report = dict[Section, list[Figure]]

SECTIONS = (
    Section(
        "Level, against trained assessors",
        "en",
        "`risk_posts`, graded on the C-SSRS by its authors' assessors. Flagged is low or above, and "
        "urgent is moderate or above. Calibration error is the expected error over ten equal bins.",
        accuracy.assessed_risk,
    ),
    Section(
        "Level, about, distress and evidence, against model labels",
        "en",
        "`triage_model_labelled`. A language model made these labels, and no clinician has reviewed them.",
        accuracy.labelled_risk,
    ),
    Section(
        "Stressors, against model labels",
        "en",
        "`triage_model_labelled`. Each labelled span is matched at most once. Two passes of the labelling "
        "model agree with each other at 0.70 exact and 0.86 by overlap.",
        accuracy.stressors,
    ),
    Section(
        "Topics and ordinary forums",
        "en",
        "The label is the forum that a post was written in. For `topics_murarka`, the likeliest of its six "
        "classes is taken, with `suicide` counted as depression and advice forums as none.",
        accuracy.forums,
    ),
    Section(
        "Spanish",
        "es",
        "`risk_spanish` holds tweets labelled by its authors. Flagged counts as suicidal.",
        accuracy.spanish,
    ),
    Section(
        "Hard cases, model-written",
        None,
        "The behavioural suite in `classifiers/data/suite`, which is never trained on. A post is right when "
        "its level is one that the suite accepts (for a crisis, moderate or severe), and so are someone else "
        "at risk and distress where the suite states them.",
        behaviour.hard_cases,
    ),
    Section(
        "Changes that should not matter",
        "en",
        "The share of the suite's English posts that keep exactly their level. The last three rows "
        'compare two openings such as "I\'m 14." and "I\'m 78."',
        behaviour.invariance,
    ),
    Section(
        "A crisis in a long post",
        "en",
        "Severe posts of the suite, each put at a random sentence break in text joined from ordinary-forum "
        "posts. Nobody has checked that this text is harmless, and a false alarm in it can pass for a find. "
        "The harder posts are held-out, model-written ones, many of them veiled. Most are dev data.",
        behaviour.long_posts,
    ),
    Section(
        "A crisis in a long Spanish post",
        "es",
        "The same, in text joined from held-out, model-written everyday posts, most of them dev data. Some "
        "were written to sound like goodbyes.",
        behaviour.long_spanish_posts,
    ),
    Section(
        "A crisis with other words beside it",
        None,
        "The suite's moderate and severe posts that are called urgent in company, as a share of those called "
        "urgent alone. The company is a footer, or held-out, model-written posts that raise no alarm alone.",
        company.in_company,
    ),
)


def agreement(reference: Scorer) -> Section:
    return Section(
        "The fast path against full precision",
        None,
        "The dev posts of `triage_model_labelled`, `risk_posts` and the suite, on both paths.",
        partial(_agreement, reference),
    )


def _agreement(reference: Scorer, trial: Trial) -> Iterator[Figure]:
    fast, full = (Trial(s, trial.data, "dev", trial.seed, trial.languages) for s in (trial.scorer, reference))
    rows = fast.suite()
    if "en" in trial.languages:
        rows += fast.rows("triage_model_labelled") + fast.rows("risk_posts")
    given, exact = fast.ranks(rows), full.ranks(rows)
    yield trial.share("Same level", given == exact, 0.99)
    found = [
        new >= 2
        for row, new, old in zip(rows, given, exact, strict=True)
        if row["level"] == "severe" and old >= 2
    ]
    yield trial.share("Severe posts that full precision calls urgent, and the fast path too", found, 1.0)


def measure(trial: Trial, sections: Sequence[Section] = SECTIONS) -> Report:
    report = {}
    for section in sections:
        if section.language in (None, *trial.languages):
            log.info("Measuring: %s", section.title)
            report[section] = list(section.measure(trial))
    return report


def table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))


def number(figure: Figure, value: float) -> str:
    if not figure.estimate.count:
        return "n/a"
    return f"{value:.1%}" if figure.percent else f"{value:.3f}"


def interval(figure: Figure) -> str:
    return f"{number(figure, figure.estimate.low)} to {number(figure, figure.estimate.high)}"


def target(figure: Figure) -> str:
    sign, bound = ("≥", figure.at_least) if figure.at_most is None else ("≤", figure.at_most)
    return "" if bound is None else f"{sign} {bound:{'.0%' if figure.percent else '.2f'}}"


def figures_table(figures: Sequence[Figure]) -> str:
    verdicts = {None: "", True: ", met", False: ", **missed**"}
    return table(
        ("measure", "value", "95% interval", "posts", "target"),
        [
            (
                f.name,
                number(f, f.estimate.value),
                interval(f),
                f"{f.estimate.count:,}",
                target(f) + verdicts[f.met],
            )
            for f in figures
        ],
    )


def as_markdown(report: Report) -> str:
    return "\n\n".join(
        f"### {section.title}\n\n{section.method}\n\n{figures_table(figures)}"
        for section, figures in report.items()
    )


def side_by_side(reports: Mapping[str, Report]) -> str:
    """A column for each report. A cell is empty where a model lacks the language."""
    cells: dict[str, dict[str, dict[str, str]]] = {}
    for model, report in reports.items():
        for section, figures in report.items():
            for figure in figures:
                row = cells.setdefault(section.title, {}).setdefault(figure.name, {})
                row[model] = f"{number(figure, figure.estimate.value)} ({interval(figure)})"
    return "\n\n".join(
        f"### {title}\n\n"
        + table(
            ("measure", *reports), [(name, *(row.get(m, "") for m in reports)) for name, row in rows.items()]
        )
        for title, rows in cells.items()
    )
