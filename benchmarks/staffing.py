"""The wait at each level under three orders of reading, on test-split posts and the shipped model.

    python -m benchmarks.staffing --data FOLDER

Four weeks of posts, 2% severe, 5% moderate and 10% low, reach three moderators who take three minutes a post
and are 90% busy. The evening peak has four times the posts of the morning's low.
"""

import argparse
import math
import statistics
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from random import Random

import worker  # noqa: F401  Sets Django up.
from classifiers.datasets import read_set
from classifiers.posts import load_scorer
from triage.models import Site
from triage.staffing.labelled import LabelledPost, arrivals
from triage.staffing.orders import Arrival
from triage.staffing.replay import replay
from triage.staffing.report import ORDER_LABELS, length

MIX = {"severe": 0.02, "moderate": 0.05, "low": 0.10, "none": 0.83}
START = datetime(2026, 1, 5, tzinfo=UTC)
DAYS, MODERATORS, MINUTES, LOAD, SWING, MEMBERS, SEEDS = 28, 3, 3, 0.9, 0.6, 5000, 5


def scored_posts(data: Path) -> dict[str, list[Arrival]]:
    """By true level. Where assessors graded a post, their level stands. Ordinary forums count as none."""
    rows = {r["id"]: r | {"level": "none"} for r in read_set(data, "topics", "test") if r["topic"] == "none"}
    for name in ("triage_model_labelled", "risk_posts"):
        rows |= {row["id"]: row for row in read_set(data, name, "test")}
    posts = [LabelledPost(START, 0, r["level"], r.get("title") or "", r["text"]) for r in rows.values()]
    by_level = defaultdict(list)
    for post in arrivals(posts, load_scorer(), Site()):
        by_level[post.level].append(post)
    return by_level


def stream(by_level: dict[str, list[Arrival]], random: Random) -> Iterator[Arrival]:
    left = round(DAYS * 24 * 60 / MINUTES * MODERATORS * LOAD)
    while left:
        days = random.uniform(0, DAYS)
        if random.uniform(0, 1 + SWING) < 1 + SWING * math.cos(2 * math.pi * (days - 21 / 24)):
            left -= 1
            [level] = random.choices(list(MIX), list(MIX.values()))
            yield moved(random.choice(by_level[level]), timedelta(days), random.randrange(MEMBERS))


def moved(post: Arrival, by: timedelta, member: int) -> Arrival:
    clock = post.clock and post.clock._replace(
        since=post.clock.since + by, deadline=post.clock.deadline and post.clock.deadline + by
    )
    return replace(post, at=post.at + by, member=member, clock=clock)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    by_level = scored_posts(parser.parse_args().data)
    runs = [replay(list(stream(by_level, Random(seed))), MODERATORS, MINUTES).waits for seed in range(SEEDS)]

    print("Median wait and 90th percentile, each the median of the runs.\n")
    print(f"| level | distinct posts | with a keyword | {' | '.join(ORDER_LABELS.values())} |")
    for level in MIX:
        cells = [
            ", ".join(length(statistics.median(run[order][level][part] for run in runs)) for part in (1, 2))
            for order in ORDER_LABELS
        ]
        matched = statistics.fmean(post.keyword for post in by_level[level])
        print(f"| {level} | {len(by_level[level])} | {matched:.0%} | {' | '.join(cells)} |")
    for order in ("oldest_first", "keyword_first"):
        shares = [run["lantern"]["severe"].ninetieth / run[order]["severe"].ninetieth for run in runs]
        print(f"Severe, 90th percentile, as a share of {order}'s: {min(shares):.3f} to {max(shares):.3f}")


if __name__ == "__main__":
    main()
