"""What the benchmarks of the app share."""

import argparse
import os
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import django

from lantern import postgres
from lantern.home import Home


def options(description: str | None) -> argparse.ArgumentParser:
    return argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)


@contextmanager
def own_home(folder: Path | None = None, settings: str = "triage.settings") -> Iterator[Home]:
    """Sets Django up on a private Postgres in `folder`, or in one that is thrown away afterwards."""
    for name in [name for name in os.environ if name.startswith(("LANTERN_", "DATABASE_URL", "CELERY_"))]:
        del os.environ[name]
    with tempfile.TemporaryDirectory(prefix="lantern-benchmark-") as scratch:
        os.environ.update(LANTERN_HOME=str(folder or scratch), DJANGO_SETTINGS_MODULE=settings)
        django.setup()
        with postgres.running(home := Home.current()):
            yield home


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def in_turns(contenders: Sequence[Callable[[], object]], rounds: int) -> list[float]:
    """Each contender's median seconds. They take turns, so that a busy moment falls on all alike."""
    times = [[seconds(work) for work in contenders] for _ in range(rounds)]
    return [statistics.median(own) for own in zip(*times, strict=True)]


def table(*headings: str) -> None:
    print(f"\n| {' | '.join(headings)} |\n|{' --- |' * len(headings)}")


def row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def machine() -> str:
    return f"{os.cpu_count()} cores, load average {os.getloadavg()[0]:.1f}"
