"""The share of urgent posts that the model missed, and its false alarms, with 95% intervals.

Each is made of weighted counts of rare events, for which normal intervals fail: no miss found would read as
no miss. So a count is taken as a gamma variable, and its upper limit allows for one more event of the
largest weight, as is usual for standardised disease rates.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

TAIL = 0.025
FEWEST_REVIEWS = 20
FEWEST_ALARMS = 10
WIDEST = 0.5


class Verdicts(NamedTuple):
    """Of posts that had the same chance of being put before a person."""

    chance: float
    judged: int
    urgent: int
    false_alarms: int = 0


@dataclass(frozen=True)
class Stratum:
    """Posts that the model treated alike. Those that were judged stand for the rest."""

    posts: int
    verdicts: Sequence[Verdicts]
    rushed: bool = False
    """They went to band 1 or 2, so an urgent one among them was caught."""
    sampled: bool = False
    """They opened no case."""

    @property
    def judged(self) -> int:
        return sum(each.judged for each in self.verdicts)

    def weighted(self) -> Iterator[tuple[float, Verdicts]]:
        """By the inverse of their chance, scaled to stand for those that went unread as well."""
        judged = [each for each in self.verdicts if each.judged > 0]
        stood_for = sum(each.judged / each.chance for each in judged)
        for each in judged:
            yield max(self.posts, self.judged) / stood_for / each.chance, each


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


class _Total(NamedTuple):
    mean: float
    variance: float
    largest: float

    @classmethod
    def of(cls, strata: Sequence[Stratum], events: Callable[[Verdicts], int]) -> "_Total":
        terms = [(weight, max(events(each), 0)) for stratum in strata for weight, each in stratum.weighted()]
        unread = sum(stratum.posts for stratum in strata if stratum.judged <= 0)
        largest = max([1, unread, *(weight for weight, _ in terms)])
        return cls(sum(w * n for w, n in terms), sum(w * w * n for w, n in terms), largest)

    def and_one_more(self) -> "_Total":
        return self._replace(mean=self.mean + self.largest, variance=self.variance + self.largest**2)

    @property
    def shape(self) -> float:
        return self.mean**2 / self.variance

    @property
    def scale(self) -> float:
        return self.variance / self.mean


def share_missed(strata: Sequence[Stratum]) -> Estimate | None:
    """None when there is too little to tell."""
    missed = _Total.of([s for s in strata if not s.rushed], lambda each: each.urgent)
    caught = _Total.of([s for s in strata if s.rushed], lambda each: each.urgent)
    if judged(s for s in strata if s.sampled) < FEWEST_REVIEWS or not missed.mean + caught.mean:
        return None
    low = _share(missed, caught.and_one_more(), TAIL)
    high = _share(missed.and_one_more(), caught, 1 - TAIL)
    # By its width alone, an estimate would be hidden just when misses had been found.
    had_none_been_found = _share(missed._replace(mean=0, variance=0).and_one_more(), caught, 1 - TAIL)
    if had_none_been_found > WIDEST and high - low > WIDEST / 2:
        return None
    return Estimate(missed.mean / (missed.mean + caught.mean), low, high)


def false_alarms(strata: Sequence[Stratum], shifts: float) -> Estimate | None:
    """Per shift. None when there is too little to tell."""
    rushed = [stratum for stratum in strata if stratum.rushed]
    if judged(rushed) < FEWEST_ALARMS:
        return None
    total = _Total.of(rushed, lambda each: each.false_alarms)
    limits = total.mean, _quantile(total, TAIL), _quantile(total.and_one_more(), 1 - TAIL)
    return Estimate(*(limit / shifts for limit in limits))


def judged(strata: Iterable[Stratum]) -> int:
    return sum(stratum.judged for stratum in strata)


def _quantile(total: _Total, at: float) -> float:
    # scipy is slow to load, and most processes never come here.
    from scipy.special import gammaincinv

    return total.scale * float(gammaincinv(total.shape, at)) if total.mean else 0


def _share(part: _Total, rest: _Total, at: float) -> float:
    """A quantile of part / (part + rest). With equal scales it would be a beta variable's."""
    from scipy.special import betaincinv

    if not (part.mean and rest.mean):
        return float(part.mean > 0)
    even = float(betaincinv(part.shape, rest.shape, at))
    return part.scale * even / (part.scale * even + rest.scale * (1 - even))
