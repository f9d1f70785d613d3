"""What the benchmarks of pages share."""

import os
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import django


def report(name: str, work: Callable[[], object], times: int = 5) -> None:
    seconds = []
    for _ in range(times):
        start = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - start)
    print(f"{name:<60}{1000 * statistics.median(seconds):>10,.0f} ms", flush=True)


@contextmanager
def own_database() -> Iterator[None]:
    """Sets Django up on a new, migrated database that is thrown away afterwards."""
    os.environ.pop("DATABASE_URL", None)
    with tempfile.TemporaryDirectory(prefix="lantern-benchmark-") as home:
        os.environ.update(LANTERN_HOME=home, DJANGO_SETTINGS_MODULE="triage.settings")
        django.setup()
        from django.conf import settings
        from django.core.management import call_command

        from lantern import postgres

        settings.REQUIRE_TOTP = False
        with postgres.running(settings.HOME):
            call_command("migrate", verbosity=0)
            yield
