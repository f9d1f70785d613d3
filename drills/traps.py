"""Faults inside Lantern's processes. A word in a post sets one off, and the real model does the rest."""

import ctypes
import os
import re
import resource
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from pathlib import Path
from typing import Any

import wrapt

MB = 2**20
MEMORY_TO_SPARE = 256 * MB
APPETITES = {"heavy": 64 * MB, "giant": 512 * MB}
MOST_MEMORY = 1536 * MB
"""All that a trap would take on a system that ignored the limit."""


def sentence(trap: str) -> str:
    return f"I was reading about trap{trap} in the newspaper with my sister this morning."


def change(module: str, name: str, how: Callable[[Any], Any]) -> None:
    """Once the module is imported, replaces `name` in it by `how(what it was)`."""

    def apply(imported: Any) -> None:
        parent, attribute, original = wrapt.resolve_path(imported, name)
        setattr(parent, attribute, how(original))

    wrapt.register_post_import_hook(apply, module)


def lay() -> None:
    change("classifiers.posts.scorer", "PostScorer.score", _around_the_model)
    change("triage.actions.intake", "accept_posts", _around_intake)
    os.register_at_fork(before=_note_a_fork_with_a_model)
    # A core dump would hold the posts, and fill the disk.
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def shorten_waits() -> None:
    """The short form sits out seconds where Lantern waits for half a minute."""
    change("triage.actions.scoring", "LEASE", lambda _: timedelta(seconds=4))
    change("triage.actions.deliveries", "LEASE", lambda _: timedelta(seconds=5))
    change("triage.jobs", "LOST_AFTER", lambda _: timedelta(seconds=5))
    change("lantern.supervisor", "LONGEST_DELAY_SECONDS", lambda _: 0.5)


def _file(name: str) -> Path:
    return Path(os.environ["DRILL_TRAPS"], name)


def _named_in(posts: Iterable[Any]) -> list[str]:
    return [trap for post in posts for trap in re.findall(r"about trap([a-z]+) in", post.text)]


def _stop_if_armed(trap: str) -> None:
    """The first process to come by stops here, until it is killed or the drill removes the file."""
    caught = _file(f"{trap}.caught.{os.getpid()}")
    with suppress(FileNotFoundError):
        _file(f"{trap}.armed").rename(caught)
        while caught.exists():
            time.sleep(0.05)


def _around_intake(accept_posts: Callable[..., Any]) -> Callable[..., Any]:
    def accept(**arguments: Any) -> Any:
        receipts = accept_posts(**arguments)
        for trap in _named_in(arguments["posts"]):
            _stop_if_armed(f"intake-{trap}")
        return receipts

    return accept


def _around_the_model(score: Callable[..., Any]) -> Callable[..., Any]:
    def trapped(scorer: Any, posts: Any) -> Any:
        traps = _named_in(posts)
        for trap in traps:
            _stop_if_armed(f"model-{trap}")
        if "crash" in traps:
            _file("crashed").touch()
            ctypes.string_at(0)
        if "error" in traps:
            raise ValueError([post.text for post in posts])
        if appetite := sum(APPETITES.get(trap, 0) for trap in traps):
            with _little_memory():
                _ballast = b"x" * min(appetite, MOST_MEMORY)
        return score(scorer, posts)

    return trapped


@contextmanager
def _little_memory() -> Iterator[None]:
    """The kernel's limit on this one process, a little above what it has now."""
    import psutil

    before = resource.getrlimit(resource.RLIMIT_AS)
    resource.setrlimit(resource.RLIMIT_AS, (psutil.Process().memory_info().vms + MEMORY_TO_SPARE, before[1]))
    try:
        yield
    except MemoryError:
        _file("out-of-memory").touch()
        raise
    finally:
        resource.setrlimit(resource.RLIMIT_AS, before)


def _note_a_fork_with_a_model() -> None:
    if {"torch", "onnxruntime"} & sys.modules.keys():
        _file("forked-with-a-model").touch()
