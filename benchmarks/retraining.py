"""What retraining gains on a simulated forum, and what it costs a live post meanwhile.

    python -m benchmarks.retraining --data DATA style     # or: line, live

The forum's members post the dev split, and the team gives each case that opens its true level. The app then
retrains, checks and compares as it would for an admin. The gain is measured on the test split.
"""

import multiprocessing
import os
import signal
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from django.core.management import call_command

from benchmarks import simulated_forums
from benchmarks.harness import machine, options, own_home
from classifiers import metrics
from classifiers.contract import Level, Post, Scorer
from classifiers.datasets import Row
from classifiers.posts import load_scorer
from classifiers.posts.bundle import Bundle
from classifiers.posts.retraining import apart, errands, hard_cases

LIVE_ROUNDS, LIVE_POSTS = 10, 10

MEASURES: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "Quadratic weighted kappa": metrics.quadratic_kappa,
    "Urgent posts called urgent": lambda c: c[..., 2:, 2:].sum((-2, -1)) / c[..., 2:, :].sum((-2, -1)),
    "Severe posts called urgent": lambda c: c[..., 3, 2:].sum(-1) / c[..., 3, :].sum(-1),
    "Other posts called urgent": lambda c: c[..., :2, 2:].sum((-2, -1)) / c[..., :2, :].sum((-2, -1)),
}


def run_forum(rows: Sequence[Row]) -> Any:
    """Returns the forum, with its cases decided and a retraining waiting."""
    from tests import factories, learning
    from triage.actions import forums, retraining
    from triage.models import Case, Outcome, Role
    from triage.models.registry import Language

    forum = forums.add_forum(name="Simulated")
    moderator, admin = (factories.make_user(role, role) for role in (Role.MODERATOR, Role.ADMIN))
    for row in rows:
        factories.grant(forum, row["id"])
        learning.allow(forum, row["id"])
        factories.send(forum, row["text"], row["id"])
    factories.score_all(load_scorer(threads=1))
    levels = {row["id"]: row["level"] for row in rows}
    for case in Case.objects.select_related("member"):
        factories.decide(case, moderator, Outcome.RESPONDED, corrected_level=levels[case.member.external_id])
    print(f"{len(rows)} posts opened {Case.objects.count()} cases.")
    retraining.start(language=Language.EN, actor=admin)
    return forum


def gain(data: Path, change: Callable[[Row], Row]) -> None:
    from triage.selectors import models_page, registry
    from worker import candidates

    run_forum([change(row) for row in simulated_forums.posts(data, "dev")])
    candidates.retrain()
    print(f"Retraining took {sum(os.times()[2:4]):.0f} s of processor time.")
    candidates.check()
    candidates.compare()
    [candidate] = models_page.candidates()
    print(f"It learnt from {candidate.bundle.retraining.posts} posts.\n{candidate.comparison}")
    print("Promotion:", " ".join(candidate.obstacles) or "allowed")

    retrained = Bundle.parse(*registry.files_of(candidate.bundle.pk))
    before, after = errands.BundleScorer(errands.shipped("en")), errands.BundleScorer(retrained)
    plain = simulated_forums.posts(data, "test")
    side_by_side("This forum", [change(row) for row in plain], before, after)
    side_by_side("The unchanged posts and labels", plain, before, after)
    for mark in hard_cases.mark(after, before, "en", "test"):
        print(f"{mark.name}: {mark.shipped} before and {mark.right} after, of {mark.posts}")


def side_by_side(title: str, rows: Sequence[Row], *scorers: Scorer) -> None:
    """The interval of a difference comes from resampling both models' results on the same posts."""
    truth, posts = [Level(row["level"]).rank for row in rows], [Post("", row["text"]) for row in rows]
    given = [[(result.level or Level.NONE).rank for result in scorer.score(posts)] for scorer in scorers]
    tallies = np.stack([metrics.confusion_tallies(truth, ranks, len(Level)) for ranks in given], 1)
    print(f"\n{title}: {len(rows)} test posts, {truth.count(3)} of them severe")
    for name, measure in MEASURES.items():
        before, after = measure(tallies.sum(0))
        change = metrics.estimate(lambda totals, measure=measure: np.diff(measure(totals))[..., 0], tallies)
        print(f"| {name} | {before:.2f} | {after:.2f} | {change.low:+.2f} to {change.high:+.2f} |")


def live(data: Path, give_way: Callable[[int], None]) -> None:
    """Pauses the retraining and lets it go on by turns, so that both meet the same load on the machine."""
    from tests.stack import wait_for
    from triage.models.registry import Retraining
    from worker import training

    rows = simulated_forums.posts(data, "dev")
    forum = run_forum(rows)
    celery = [sys.executable, "-m", "celery", "-A", "worker", "worker", "-Q", "scoring", "--pool", "solo"]
    with subprocess.Popen(celery, stdout=subprocess.DEVNULL, start_new_session=True) as scoring:
        try:
            text = next(row["text"] for row in rows if row["level"] == "severe")
            time_to_queue(forum, text)
            training.look_for_work()
            wait_for(Retraining.objects.filter(percent__gt=0).exists, 600)
            [child] = multiprocessing.active_children()
            take_turns("at the usual priority", child.pid, lambda: time_to_queue(forum, text))
            give_way(child.pid)
            take_turns("giving way", child.pid, lambda: time_to_queue(forum, text))
            assert child.is_alive(), "The retraining ended before the measurement did."
        finally:
            scoring.terminate()
            for child in multiprocessing.active_children():
                Retraining.objects.update(progress="cancelled")
                child.kill()


def take_turns(name: str, pid: int, measure: Callable[[], float]) -> None:
    times: dict[signal.Signals, list[float]] = {signal.SIGSTOP: [], signal.SIGCONT: []}
    used, running = -processor_seconds(pid), 0.0
    for _ in range(LIVE_ROUNDS):
        for order, seconds in times.items():
            os.kill(pid, order)
            start = time.perf_counter()
            seconds += [measure() for _ in range(LIVE_POSTS)]
        running += time.perf_counter() - start
    used += processor_seconds(pid)
    print(f"\nRetraining {name} had {used / running:.0%} of a core. {machine()}")
    for label, seconds in zip(("paused", "running"), times.values(), strict=True):
        median, high = statistics.median(seconds), statistics.quantiles(seconds, n=20)[-1]
        print(f"{label}: median {1000 * median:.0f} ms, 95th percentile {1000 * high:.0f} ms")


def processor_seconds(pid: int) -> float:
    return int(Path(f"/proc/{pid}/schedstat").read_text().split()[0]) / 1e9


def time_to_queue(forum: Any, text: str) -> float:
    from tests import factories
    from triage.models import Revision

    member = f"live {time.time_ns()}"
    factories.grant(forum, member)
    scored = Revision.objects.filter(post__forum=forum, post__external_id=member, reading="scored")
    start = time.perf_counter()
    factories.send(forum, text, member, id=member)
    while not scored.exists():  # Its case is opened in the same transaction.
        time.sleep(0.005)
    return time.perf_counter() - start


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("what", choices=[*simulated_forums.FORUMS, "live"])
    arguments = parser.parse_args()
    # Priority changes no result, and on a busy machine the benchmark would wait for hours.
    give_way, apart.give_way = apart.give_way, lambda pid: None
    with own_home():
        call_command("migrate", verbosity=0)
        if arguments.what == "live":
            live(arguments.data, give_way)
        else:
            gain(arguments.data, simulated_forums.FORUMS[arguments.what])


if __name__ == "__main__":
    main()
