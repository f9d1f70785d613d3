"""A chart's numbers, once: charts.js draws them with plotly, and the page sets them out as a table."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any, Literal


@dataclass(frozen=True)
class Chart:
    id: str
    kind: Literal["lines", "strips", "columns", "bars", "groups"]
    heading: str
    """What the labels are."""
    unit: str
    labels: Sequence[str]
    series: Mapping[str, Sequence[float]]

    @property
    def has_data(self) -> bool:
        return any(any(values) for values in self.series.values())

    @property
    def data(self) -> dict[str, Any]:
        return asdict(self)

    @property
    def rows(self) -> list[tuple[Any, ...]]:
        return list(zip(self.labels, *self.series.values(), strict=True))
