"""Gives a history's posts the post model's results."""

import hashlib
import json
import os
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from classifiers.contract import History, MemberPost, Post, Result, Scorer
from classifiers.posts import load_scorer
from classifiers.posts.bundle import SHIPPED, load_bundles

CACHE_VARIABLE = "LANTERN_SCORE_CACHE"
"""Names a folder in which training and evaluation keep results, so that a set is scored only once."""


def scored(posts: Sequence[MemberPost]) -> list[tuple[MemberPost, Result]]:
    """Those that have a level."""
    return [(post, post.result) for post in posts if post.result and post.result.level]


def with_results(histories: Sequence[History], scorer: Scorer | None = None) -> list[History]:
    """Posts that have a result keep it, and equal posts are scored once."""
    posts = (post for history in histories for post in history.posts if post.result is None)
    wanted = list(dict.fromkeys(Post("", post.text, post.title) for post in posts))
    if not wanted:
        return list(histories)
    results = dict(zip(wanted, scorer.score(wanted) if scorer else shipped_results(wanted), strict=True))
    return [
        replace(
            history,
            posts=tuple(
                post if post.result else replace(post, result=results[Post("", post.text, post.title)])
                for post in history.posts
            ),
        )
        for history in histories
    ]


def shipped_results(posts: Sequence[Post]) -> list[Result]:
    """By the shipped bundles, through the cache if there is one."""
    if not (folder := os.environ.get(CACHE_VARIABLE)):
        return load_scorer().score(posts)
    path, known = _cache(Path(folder))
    keys = [hashlib.sha256(json.dumps([post.title, post.text]).encode()).hexdigest()[:24] for post in posts]
    if new := {key: post for key, post in zip(keys, posts, strict=True) if key not in known}:
        known.update(zip(new, load_scorer().score([*new.values()]), strict=True))
        with path.open("a") as file:
            file.write("".join(json.dumps([key, known[key].as_json()]) + "\n" for key in new))
    return [replace(known[key], id=post.id) for key, post in zip(keys, posts, strict=True)]


@cache
def _cache(folder: Path) -> tuple[Path, dict[str, Result]]:
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"{'_'.join(bundle.version for bundle in load_bundles(SHIPPED).values())}.jsonl"
    path.touch()
    return path, {key: Result.from_json(row) for key, row in map(json.loads, path.read_bytes().splitlines())}
