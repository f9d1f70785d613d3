"""Checks the miss rate's intervals and the drift warning on simulated forums, whose truth is known.

python -m benchmarks.miss_rate [--runs N]
"""

import argparse
from dataclasses import dataclass

import numpy as np

from triage.estimates import drift, misses
from triage.estimates.misses import Estimate, Stratum, Verdicts

URGENT, FALSE_ALARMS, SHIFTS = 0.07, 0.02, 90
# Each kind's share of all posts, and of the missed ones.
LOW, DISTRESS, CLEAR = (0.1, 0.4), (0.15, 0.2), (0.65, 0.4)


@dataclass(frozen=True)
class Period:
    posts: int
    missed: float
    chances: tuple[float, ...] = (0.02,)
    """One for each equal part of the period."""
    completed: float = 0.8
    """Of blind reviews and of low cases. A tenth of distress cases are read, and 95% of urgent ones."""

    def strata(self, rng: np.random.Generator) -> list[Stratum]:
        return [
            self._rushed(rng),
            self._rest(rng, LOW, (1,), self.completed),
            self._rest(rng, DISTRESS, (1,), 0.1),
            self._rest(rng, CLEAR, self.chances, self.completed),
        ]

    def _rushed(self, rng: np.random.Generator) -> Stratum:
        """Members in crisis post in bursts, of two on average, which are decided together."""
        rates = URGENT * (1 - self.missed), FALSE_ALARMS
        true, false = (rng.geometric(0.5, rng.poisson(self.posts * rate / 2)) for rate in rates)
        read_true, read_false = (cases[rng.random(len(cases)) < 0.95] for cases in (true, false))
        verdicts = Verdicts(1, read_true.sum() + read_false.sum(), read_true.sum(), len(read_false))
        return Stratum(true.sum() + false.sum(), [verdicts], rushed=True)

    def _rest(
        self, rng: np.random.Generator, kind: tuple[float, float], chances: tuple[float, ...], read: float
    ) -> Stratum:
        posts, verdicts = 0, []
        for chance in chances:
            rates = np.array([URGENT * self.missed * kind[1], kind[0]])
            found = rng.poisson(self.posts * rates / len(chances))
            urgent, calm = rng.binomial(found, chance * read)
            posts += found.sum()
            verdicts.append(Verdicts(chance, urgent + calm, urgent))
        return Stratum(posts, verdicts, sampled=kind is CLEAR)


@dataclass(frozen=True)
class Coverage:
    told: float
    """The share of runs that gave an estimate. The rest is of those."""
    covered: float
    typical: Estimate

    @classmethod
    def of(cls, estimates: list[Estimate | None], truth: float) -> "Coverage":
        told = np.array([each for each in estimates if each] or [[np.nan] * 3])
        covered = np.mean((told[:, 1] <= truth) & (truth <= told[:, 2]))
        return cls(sum(map(bool, estimates)) / len(estimates), covered, Estimate(*told.mean(axis=0)))


def coverage(period: Period, runs: int, seed: int = 0) -> tuple[Coverage, Coverage]:
    """Of the share missed, and of false alarms per shift."""
    rng = np.random.default_rng(seed)
    periods = [period.strata(rng) for _ in range(runs)]
    false_alarms = period.posts * FALSE_ALARMS / 2 / SHIFTS
    return (
        Coverage.of([misses.share_missed(strata) for strata in periods], period.missed),
        Coverage.of([misses.false_alarms(strata, SHIFTS) for strata in periods], false_alarms),
    )


USUAL = {"urgent": 0.07, "flagged": 0.17, "queued": 0.32, "unsupported": 0.01, "en": 0.9, "es": 0.05}
CHANGES = {
    "urgent posts double": ("urgent", 0.14),
    "urgent posts halve": ("urgent", 0.035),
    "no post is urgent": ("urgent", 0.0001),
    "unreadable languages 1% to 10%": ("unsupported", 0.1),
}


def warned(
    rng: np.random.Generator, daily_posts: int, days: int, change: tuple[str, float] | None = None
) -> int | None:
    """The first of these days after which a warning is raised. A change starts on day 1.

    Shares wander: the log-odds have a daily spread of 0.2, half of which carries over to the next day,
    and rise by 0.2 at weekends, when a third fewer posts are written.
    """
    length = drift.DAYS + days
    weekend = (np.arange(length) + rng.integers(7)) % 7 < 2
    posts = rng.poisson(daily_posts * np.where(weekend, 0.74, 1.1))
    mix = {}
    for measure, usual in USUAL.items():
        share = np.full(length, usual)
        if change and change[0] == measure:
            share[drift.DAYS :] = change[1]
        wander = np.convolve(rng.normal(0, 0.2 * 0.75**0.5, length + 9), 0.5 ** np.arange(10), "valid")
        odds = share / (1 - share) * np.exp(wander + 0.2 * weekend)
        mix[measure] = rng.binomial(posts, odds / (1 + odds)).tolist()
    for day in range(1, days + 1):
        window = slice(day, day + drift.DAYS)
        if any(drift.shifts(posts[window].tolist(), {name: counts[window] for name, counts in mix.items()})):
            return day
    return None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=2000)
    runs = parser.parse_args().runs
    periods = [
        Period(posts, missed) for posts in (2000, 6000, 30_000, 300_000) for missed in (0.02, 0.1, 0.3)
    ]
    for period in (*periods, Period(30_000, 0.1, (0.01, 0.1)), Period(30_000, 0.1, completed=0.3)):
        missed, alarms = coverage(period, runs)
        print(
            f"{period}: told {missed.told:.0%}, covered {missed.covered:.1%},",
            "mean {:.1%} ({:.1%} to {:.1%});".format(*missed.typical),
            f"false alarms covered {alarms.covered:.1%}",
        )
    rng, runs = np.random.default_rng(0), runs // 10
    for posts in (30, 200, 5000):
        alarms_in_a_year = np.mean([warned(rng, posts, 365) is not None for _ in range(runs)])
        print(f"{posts} posts a day: a false warning in {alarms_in_a_year:.1%} of years")
        for name, change in CHANGES.items():
            days = [day for _ in range(runs) if (day := warned(rng, posts, 14, change))]
            print(f"  {name}: {len(days) / runs:.0%} in 14 days, median day {np.median(days or [np.nan])}")


if __name__ == "__main__":
    main()
