"""Posts per second: Lantern's scorer against transformers pipelines, on the same posts and cores.

    python benchmarks/scoring.py --data FOLDER [--device cuda]

The pipelines have one untrained head and stop at 512 tokens. Lantern reads every word, detects the language
and decodes every head. The contenders take turns, and each is given its best round and batch size.
"""

import argparse
import os
import platform
import sys
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from random import Random

import torch
import transformers

sys.path.insert(0, str(Path(__file__).parents[1]))

from classifiers.contract import Post
from classifiers.datasets import join_title, read_set
from classifiers.posts import load_scorer
from classifiers.posts.encoders import ENCODERS

Contender = Callable[[Sequence[Post]], object]

RIVALS = {"roberta-base": "FacebookAI/roberta-base", "our encoder": ENCODERS["en"].name}


def pipelines(model: str, device: str) -> list[Contender]:
    pipeline = transformers.pipeline("text-classification", model, device=device, dtype=torch.float32)

    def run(size: int, posts: Sequence[Post]) -> object:
        # Sorted by length, so that a batch holds little padding.
        texts = sorted((join_title(post.title, post.text) for post in posts), key=len)
        return pipeline(texts, batch_size=size, truncation=True, max_length=512)

    return [partial(run, size) for size in ((32, 128) if device == "cuda" else (1, 8))]


def race(contenders: dict[str, list[Contender]], posts: Sequence[Post], rounds: int) -> dict[str, float]:
    best = dict.fromkeys(contenders, 0.0)
    for _ in range(rounds):
        for name, variants in contenders.items():
            for run in variants:
                run(posts[:2])
                began = time.perf_counter()
                run(posts)
                best[name] = max(best[name], len(posts) / (time.perf_counter() - began))
    return best


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--device", choices=("cpu", "cuda"), default="cpu")
    parser.add_argument("--posts", type=int, default=64)
    parser.add_argument("--rounds", type=int, default=2)
    arguments = parser.parse_args()
    transformers.logging.set_verbosity_error()

    contenders: dict[str, list[Contender]] = {"Lantern": [load_scorer(device=arguments.device).score]}
    contenders |= {name: pipelines(model, arguments.device) for name, model in RIVALS.items()}
    print(f"{platform.machine()}, {os.cpu_count()} cores, {arguments.device}\n")
    print(f"| posts | mean words | {' | '.join(contenders)} |\n|{' --- |' * (2 + len(contenders))}")
    for name in ("risk_posts", "topics"):
        rows = Random(0).sample(read_set(arguments.data, name, "test"), arguments.posts)
        posts = [Post(row["id"], row["text"], row.get("title", "")) for row in rows]
        words = sum(len(join_title(post.title, post.text).split()) for post in posts) / len(posts)
        ours, *theirs = race(contenders, posts, arguments.rounds).values()
        cells = [
            f"{ours:.0f}",
            *(f"{speed:.1f} (Lantern is {ours / speed:.1f} times as fast)" for speed in theirs),
        ]
        print(f"| `{name}` | {words:.0f} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
