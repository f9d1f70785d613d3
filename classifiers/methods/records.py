"""Keeps what was measured, and sets it out as Markdown tables."""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import asdict, astuple, dataclass
from pathlib import Path
from typing import Any

from classifiers.metrics import Estimate
from classifiers.posts.evaluation.report import table

_TABLE = re.compile(r"(<!-- results: (?P<query>.+?) -->\n).*?(<!-- end -->)", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Record:
    method: str
    variant: str
    task: str
    data: str
    """What it was measured on."""
    seed: int
    options: dict[str, Any]
    training: dict[str, Any]
    """Of one round."""
    per_second: float
    """Items for each second of processor time."""
    figures: dict[str, Estimate]

    @property
    def name(self) -> str:
        return self.method if self.variant == "standard" else f"{self.method}:{self.variant}"


def read(path: Path) -> list[Record]:
    return [
        Record(**row | {"figures": {name: Estimate(*values) for name, values in row["figures"].items()}})
        for row in map(json.loads, path.read_bytes().splitlines())
    ]


def keep(record: Record, folder: Path) -> None:
    """In the method's file, in place of an earlier record of that variant on that data."""
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"{record.method}.jsonl"
    records = {(r.variant, r.data): r for r in [*(read(path) if path.exists() else []), record]}
    path.write_text("".join(json.dumps(_row(r)) + "\n" for r in records.values()))


def _row(record: Record) -> dict[str, Any]:
    figures = {name: [round(value, 4) for value in astuple(f)] for name, f in record.figures.items()}
    return asdict(record) | {"per_second": round(record.per_second, 2), "figures": figures}


def side_by_side(records: Sequence[Record], measures: Iterable[str] | None = None) -> str:
    """A row for each record, with 95% intervals."""
    measures = list(measures or dict.fromkeys(name for record in records for name in record.figures))
    rows = [
        (
            f"`{record.name}`",
            *(_cell(record.figures.get(measure)) for measure in measures),
            f"{record.per_second:,.{0 if record.per_second >= 10 else 1}f}",
            "{examples:,} in {cpu_seconds:,.0f} s".format(**record.training) if record.training else "",
        )
        for record in records
    ]
    return table(("method", *measures, "items a second", "trained on"), rows)


def _cell(figure: Estimate | None) -> str:
    return f"{figure.value:.3f} ({figure.low:.2f}–{figure.high:.2f})" if figure else ""


def fill_tables(page: Path, folder: Path) -> None:
    """Rewrites what lies between `<!-- results: TASK | DATA | NAMES | MEASURES -->` and `<!-- end -->`.

    NAMES is a regular expression for `method:variant`, and MEASURES a list with commas.
    """
    records = [record for path in sorted(folder.glob("*.jsonl")) for record in read(path)]

    def fill(match: re.Match[str]) -> str:
        task, data, names, measures = match["query"].split(" | ")
        chosen = [r for r in records if (r.task, r.data) == (task, data) and re.fullmatch(names, r.name)]
        chosen.sort(key=lambda record: not record.method.startswith("lantern-"))
        return f"{match[1]}{side_by_side(chosen, measures.split(', '))}\n{match[3]}"

    page.write_text(_TABLE.sub(fill, page.read_text()))
