"""How the member model fares on members unlike those it learnt from, and how fast it is.

python benchmarks/members.py behaviour --data DATA [--split test]
python benchmarks/members.py speed --data DATA
python benchmarks/members.py controls --data DATA --out FILE
"""

import argparse
import json
import sys
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from random import Random

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1]))

from classifiers import methods
from classifiers.contract import SIGNAL_SHOWN, Digest, History, Level, MemberPost
from classifiers.datasets import Row, in_held_out_fold, read_own, read_set
from classifiers.members import load_member_model
from classifiers.members.command import score_members
from classifiers.members.composed import compose
from classifiers.members.scoring import scored, with_results
from classifiers.members.serving import SHIPPED
from classifiers.methods import tasks
from classifiers.methods.data import Data
from classifiers.posts import load_scorer
from classifiers.posts.evaluation.report import table

SIZES = {1: 200, 10: 100, 100: 30, 5000: 2}
"""Posts of a member, and how many members of that size."""
POOL = 400


def behaviour(arguments: argparse.Namespace) -> None:
    """Members are drawn, with repeats, from posts that neither model learnt from."""
    random, split = Random(0), arguments.split

    def held_out(name: str) -> list[Row]:
        rows = read_set(arguments.data, name, split)
        return rows or [row for row in read_set(arguments.data, name, "train") if in_held_out_fold(row)]

    forums, tweets = held_out("topics"), held_out("risk_spanish")
    ordinary = [row for row in forums if row["topic"] == "none"][:POOL]
    written = [row for row in read_own(f"suite/{split}") if row["language"] == "es"]
    harmless_spanish = [row for row in written if row["level"] == Level.NONE]
    kinds = {
        "Ordinary forums": (ordinary, []),
        "Advice forums": ([row for row in forums if row["topic"] == "life"][: POOL // 2], []),
        "Short comments": (held_out("emotions")[:POOL], []),
        "Ordinary forums, a quarter urgent": (ordinary, urgent(held_out("risk_posts"))),
        "Spanish, harmless (model-written)": (harmless_spanish, []),
        "Spanish, a quarter urgent (model-written)": (harmless_spanish, urgent(written)),
        "Spanish tweets labelled not suicidal": ([row for row in tweets if not row["suicidal"]], []),
    }
    model, rows = methods.load(arguments.model), []
    for kind, (harmless, risky) in kinds.items():
        [pool] = with_results(
            [History("", tuple(MemberPost(r["text"], r.get("title", "")) for r in harmless))]
        )
        ranks = np.array([result.level.rank for _, result in scored(pool.posts) if result.level])
        cells = ["" if risky else f"{np.mean(ranks >= 1):.1%} / {np.mean(ranks >= 2):.1%} of {len(ranks)}"]
        for size, count in SIZES.items():
            signals = model.predict(
                [
                    compose(harmless, size, random, risky, max(size // 4, 1) if risky else 0)
                    for _ in range(count)
                ]
            )
            shares = np.mean([[s.flagged >= SIGNAL_SHOWN, s.urgent >= SIGNAL_SHOWN] for s in signals], 0)
            cells.append("{:.0%} / {:.0%}".format(*shares))
        rows.append((kind, *cells))
    print(
        table(
            (
                "flagged / urgent",
                "the posts, one by one",
                *(f"{size:,} ({count} members)" for size, count in SIZES.items()),
            ),
            rows,
        )
    )


def urgent(rows: list[Row]) -> list[Row]:
    return [row for row in rows if Level(row["level"]).urgent]


def speed(arguments: argparse.Namespace) -> None:
    examples = Data(arguments.data).examples(tasks.MEMBERS)
    posts = [post for history in with_results([e.item for e in examples]) for post in history.posts][:5001]
    model, baseline, scorer = load_member_model(), methods.create("tfidf"), load_scorer(threads=1)
    baseline.train(examples, Data(arguments.data))
    digests = model.digest(posts)
    days = [Digest.merge(digests[day:-1:183]) for day in range(183)]
    unread = [replace(post, result=None) for post in posts]
    timings = {
        "One more post after 5,000, from six months of daily digests": seconds(
            lambda: model.signal(Digest.merge([*days, *model.digest(posts[-1:])])), 50
        ),
        "The same by `tfidf`, which reads them all again": seconds(
            lambda: baseline.predict([History("", tuple(posts))])
        ),
        "Digests of 5,000 scored posts": seconds(lambda: model.digest(posts[:5000])),
    }
    for size in (20, 200, 2000):
        line = json.dumps({"id": "", "posts": [{"text": post.text} for post in unread[:size]]}).encode()
        timings[f"`score --members`, {size:,} posts, with the post model"] = seconds(
            lambda line=line: list(score_members([line], scorer, None))
        )
    print(table(("job", "milliseconds"), [(job, f"{spent * 1000:,.1f}") for job, spent in timings.items()]))


def seconds(job: Callable[[], object], times: int = 1) -> float:
    start = time.process_time()
    for _ in range(times):
        job()
    return (time.process_time() - start) / times


def controls(arguments: argparse.Namespace) -> None:
    """`risk_members`, and for each supportive member a generic control of as many ordinary-forum posts."""
    random, members = Random(0), read_set(arguments.data, "risk_members")
    ordinary = [row for row in read_set(arguments.data, "topics") if row["topic"] == "none"]
    ordinary = [row for row in ordinary if row["split"] != "train"][:POOL]
    for member in [member for member in members if member["label"] == "supportive"]:
        posts = compose(ordinary, len(member["posts"]), random).posts
        # The rated members' posts have lost their apostrophes, which would give the label away.
        texts = [post.text.replace("'", "").replace("’", "") for post in posts]
        members.append(member | {"id": f"control-{member['id']}", "posts": texts, "label": "control"})
    arguments.out.write_text("".join(json.dumps(member) + "\n" for member in members))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("job", choices=("behaviour", "speed", "controls"))
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--split", choices=("dev", "test"), default="dev")
    parser.add_argument("--model", type=Path, default=SHIPPED)
    parser.add_argument("--out", type=Path, default=Path("with_controls.jsonl"))
    arguments = parser.parse_args()
    {"behaviour": behaviour, "speed": speed, "controls": controls}[arguments.job](arguments)
