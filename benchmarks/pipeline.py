"""From the API to the ranked queue, on the real stack with the real models.

    python -m benchmarks.pipeline [--data FOLDER]

It measures throughput against the bare scorer, a live post's time to the queue when idle and behind history,
and the scoring worker's memory. Without --data, the posts are the package's model-written forum posts.
"""

import itertools
import statistics
import time
from argparse import Namespace
from datetime import timedelta
from pathlib import Path
from random import Random

from benchmarks import stack
from benchmarks.harness import machine, options, own_home, row, seconds, table
from benchmarks.stack import Forum, wait_until
from classifiers.contract import Post
from classifiers.datasets import read_own, read_set
from classifiers.posts import load_scorer

PUBLIC_SETS = ("risk_posts", "topics")
POSTS_A_MEMBER = 5
CRISIS = Post("", "I have the pills in front of me and I am going to kill myself tonight. Goodbye.")
LIVE_PENDING = "SELECT id FROM triage_revision WHERE reading = 'pending' AND live ORDER BY live, id LIMIT 1"
HISTORY_READ_TO = (
    "SELECT id FROM triage_revision WHERE reading = 'pending' AND NOT live ORDER BY live, id LIMIT 1"
)
QUEUED = """
SELECT 1 FROM triage_case JOIN triage_member member ON member.id = member_id
WHERE member.forum_id = 1 AND external_id = %s AND band = 1
"""


def forum_posts(data: Path | None, count: int) -> list[Post]:
    if data:
        rows = [row for name in PUBLIC_SETS for row in Random(0).sample(read_set(data, name, "train"), 1250)]
    else:
        rows = read_own("written/forum_*")
    Random(0).shuffle(rows)
    return [
        Post(str(n), row["text"], row.get("title", "")) for n, row in zip(range(count), itertools.cycle(rows))
    ]


def bare_speed(posts: list[Post]) -> float:
    """In one call, with nothing else running."""
    scorer = load_scorer()
    scorer.score(posts[:50])
    return len(posts) / seconds(lambda: scorer.score(posts))


def send_all(forum: Forum, posts: list[Post], members: list[str], size: int, **age: timedelta) -> None:
    writers = iter(Random(len(posts)).choices(members, k=len(posts)))
    for start in range(0, len(posts), size):
        forum.send(posts[start : start + size], writers, **age)


def stack_speed(forum: Forum, posts: list[Post], members: list[str], size: int) -> float:
    """A post stops being pending in the transaction that ranks its case."""
    started = time.perf_counter()
    send_all(forum, posts, members, size)
    wait_until(lambda: forum.ask(LIVE_PENDING) is None)
    return len(posts) / (time.perf_counter() - started)


def times_to_the_queue(forum: Forum, name: str, count: int) -> list[float]:
    def arrive(member: str) -> None:
        forum.send([CRISIS], iter([member]))
        wait_until(lambda: forum.ask(QUEUED, member), pause=0.004)

    times, luck = [], Random(0)
    for member in (f"{name}{number}" for number in range(count)):
        forum.grant(member)
        # So that posts do not fall into step with the worker's polls or batches.
        time.sleep(luck.uniform(0.2, 0.5))
        times.append(seconds(lambda member=member: arrive(member)))
    return times


def behind_history(
    forum: Forum, history: list[Post], members: list[str], idle: list[float], chosen: Namespace
) -> list[tuple[str, float, float]]:
    early = forum.scoring_megabytes()
    send_all(forum, history, members, 500, age=timedelta(days=200))
    behind = times_to_the_queue(forum, "behind", chosen.samples)
    if forum.ask(HISTORY_READ_TO) is None:
        raise SystemExit("The history ran out before the live posts were timed.")
    wait_until(lambda: (forum.ask(HISTORY_READ_TO) or chosen.until) >= chosen.until, pause=1)
    scored, late = forum.ask("SELECT count(*) FROM triage_score"), forum.scoring_megabytes()
    label = f"ms to the queue: idle, and behind {len(history):,} history posts"
    return [
        (f"Median {label}", 1000 * statistics.median(idle), 1000 * statistics.median(behind)),
        (f"Most {label}", 1000 * max(idle), 1000 * max(behind)),
        (f"Scoring worker's MB after {chosen.live:,} posts, and after {scored:,}", early, late),
    ]


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--data", type=Path, help="a folder of the public sets, whose posts are longer")
    parser.add_argument(
        "--live", type=int, default=5000, help="posts for throughput and the first memory figure"
    )
    parser.add_argument("--per-request", type=int, default=50)
    parser.add_argument("--history", type=int, default=100_000, help="0 measures only throughput")
    parser.add_argument("--until", type=int, default=50_000, help="posts scored at the second memory figure")
    parser.add_argument("--samples", type=int, default=31, help="live posts that are timed each way")
    chosen = parser.parse_args()
    posts = forum_posts(chosen.data, chosen.live + chosen.history)
    live, members = posts[: chosen.live], [f"m{n}" for n in range(chosen.live // POSTS_A_MEMBER)]

    figures = []
    with own_home() as home:
        bare = bare_speed(live[: chosen.live // 2])
        with stack.running(home) as forum:
            for member in members:
                forum.grant(member)
            stack_speed(forum, live[:50], members, chosen.per_request)
            idle = times_to_the_queue(forum, "idle", chosen.samples if chosen.history else 0)
            speed = stack_speed(forum, live, members, chosen.per_request)
            queued = forum.ask("SELECT avg(queued::int) FROM triage_score")
            if chosen.history:
                figures = behind_history(forum, posts[chosen.live :], members, idle, chosen)
        bare = max(bare, bare_speed(live[: chosen.live // 2]))

    words = statistics.mean(len(f"{post.title} {post.text}".split()) for post in live)
    print(f"{words:.0f} words a post, {queued:.0%} queued, {chosen.per_request} a request. {machine()}")
    table("Figure", "Baseline", "Measured", "Ratio")
    figures.insert(0, ("Posts a second: bare scorer, and API to ranked queue", bare, speed))
    for label, baseline, measured in figures:
        row(label, f"{baseline:,.0f}", f"{measured:,.0f}", f"{measured / baseline:.2f}")


if __name__ == "__main__":
    main()
