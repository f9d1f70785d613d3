"""Writes the model card from a report and the bundles' own records."""

from collections.abc import Mapping
from pathlib import Path
from string import Template

from classifiers.posts.bundle import Bundle
from classifiers.posts.evaluation.plots import reliability_svg
from classifiers.posts.evaluation.report import Report, as_markdown, number, table, target

_TEMPLATE = Path(__file__).with_name("card.md")


def write_card(path: Path, bundles: Mapping[str, Bundle], report: Report, run: Mapping[str, object]) -> None:
    """`run` gives the split, seed and device. The plot goes beside the card."""
    plot = path.with_name(f"{path.stem}-reliability.svg")
    curves = {
        section.title.rpartition(", ")[2].capitalize(): figure
        for section, figures in report.items()
        for figure in figures
        if figure.curve
    }
    aimed = [(section, f) for section, figures in report.items() for f in figures if f.met is not None]
    missed = [
        f"- {section.title}. {f.name}: {number(f, f.estimate.value)}, against {target(f)}."
        for section, f in aimed
        if not f.met
    ]
    card = Template(_TEMPLATE.read_text(encoding="utf-8")).substitute(
        run,
        bundles=table(("version", "encoder", "size", "tokens trained on"), [*map(_row, bundles.values())]),
        targets=f"{len(aimed) - len(missed)} of {len(aimed)} targets are met.",
        missed="\n".join(["", "These are missed:", "", *missed, ""]) if missed else "",
        figures=as_markdown(report),
        plot=plot.name,
    )
    path.parent.mkdir(parents=True, exist_ok=True)
    plot.write_text(reliability_svg(curves), encoding="utf-8")
    path.write_text(card, encoding="utf-8")


def _row(bundle: Bundle) -> tuple[str, ...]:
    tokens = sum(run["steps"] * run["step_tokens"] for run in bundle.training)
    encoder = f"`{bundle.encoder.name}` at `{bundle.encoder.revision[:7]}`"
    return (
        f"`{bundle.version}`",
        encoder,
        f"{len(bundle.changes) / 1e6:.1f} MB",
        f"{tokens / 1e6:.0f} million",
    )
