"""From the API to the ranked queue, on the real stack with the real models.

    python -m benchmarks.pipeline

It measures throughput against the bare scorer, a live post's time to the queue when idle and behind history,
and the scoring worker's memory. The posts are the package's model-written forum posts, in both languages.
"""

import itertools
import statistics
import time
from collections.abc import Iterator
from datetime import timedelta
from random import Random

from benchmarks import stack
from benchmarks.harness import machine, options, own_home, row, seconds, table
from benchmarks.stack import Forum, wait_until
from classifiers.contract import Post
from classifiers.datasets import read_own
from classifiers.posts import load_scorer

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


def forum_posts() -> Iterator[Post]:
    rows = read_own("written/forum_*")
    Random(0).shuffle(rows)
    return (Post(str(n), row["text"], row.get("title", "")) for n, row in enumerate(itertools.cycle(rows)))


def take(count: int) -> list[Post]:
    return list(itertools.islice(forum_posts(), count))


def bare_speed(count: int) -> float:
    """In one call, with nothing else running."""
    scorer, posts = load_scorer(), take(count)
    scorer.score(posts[:50])
    return count / seconds(lambda: scorer.score(posts))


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


def main() -> None:
    parser = options(__doc__)
    parser.add_argument(
        "--live", type=int, default=5000, help="posts for throughput and the first memory figure"
    )
    parser.add_argument("--per-request", type=int, default=50)
    parser.add_argument("--history", type=int, default=100_000)
    parser.add_argument("--until", type=int, default=50_000, help="posts scored at the second memory figure")
    parser.add_argument("--samples", type=int, default=31, help="live posts that are timed each way")
    chosen = parser.parse_args()
    live, members = take(chosen.live), [f"m{n}" for n in range(chosen.live // POSTS_A_MEMBER)]

    with own_home() as home:
        bare = bare_speed(chosen.live // 2)
        with stack.running(home) as forum:
            for member in members:
                forum.grant(member)
            send_all(forum, take(50), members, 50)
            wait_until(lambda: forum.ask(LIVE_PENDING) is None)
            idle = times_to_the_queue(forum, "idle", chosen.samples)
            speed = stack_speed(forum, live, members, chosen.per_request)
            queued = forum.ask("SELECT avg(queued::int) FROM triage_score")
            early = forum.scoring_megabytes()
            send_all(forum, take(chosen.history), members, 500, age=timedelta(days=200))
            behind = times_to_the_queue(forum, "behind", chosen.samples)
            if forum.ask(HISTORY_READ_TO) is None:
                raise SystemExit("The history ran out before the live posts were timed.")
            wait_until(lambda: (forum.ask(HISTORY_READ_TO) or chosen.until) >= chosen.until, pause=1)
            scored, late = forum.ask("SELECT count(*) FROM triage_score"), forum.scoring_megabytes()
        bare = max(bare, bare_speed(chosen.live // 2))

    words = statistics.mean(len(f"{post.title} {post.text}".split()) for post in live)
    print(
        f"{words:.0f} words a post, {queued:.0%} of them queued, {chosen.per_request} a request. {machine()}"
    )
    table("Figure", "Baseline", "Measured", "Ratio")
    row(
        "Posts a second: bare scorer, and API to ranked queue",
        f"{bare:.0f}",
        f"{speed:.0f}",
        f"{speed / bare:.2f}",
    )
    for name, summary in (("Median", statistics.median), ("Longest", max)):
        quiet, busy = summary(idle), summary(behind)
        label = f"{name} time to the queue: idle, and behind {chosen.history:,} history posts"
        row(label, f"{1000 * quiet:.0f} ms", f"{1000 * busy:.0f} ms", f"{busy / quiet:.2f}")
    label = f"Scoring worker's memory after {chosen.live:,} posts, and after {scored:,}"
    row(label, f"{early:.0f} MB", f"{late:.0f} MB", f"{late / early:.2f}")


if __name__ == "__main__":
    main()
