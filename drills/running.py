"""Runs drills on a Lantern at work, and then checks every requirement."""

import threading
import time
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import contextmanager
from functools import partial

from django.db import connection

from drills import faults, requirements
from drills.deployment import Deployment
from drills.pager import Pager
from drills.scene import Scene
from drills.size import Size
from drills.waiting import Failed, Patience


def run(deployment: Deployment, size: Size, names: Collection[str], report: Callable[[str], None]) -> bool:
    known = [faults.name_of(drill) for lines in faults.ROUNDS for line in lines for drill in line]
    if unknown := set(names) - set(known):
        raise Failed(f"There is no drill {min(unknown)}. There are: {', '.join(known)}.")
    patience = Patience(size.patience)
    # The threads outlive the checks, because a server that one of them restarts would end with it.
    with Pager() as pager, ThreadPoolExecutor(size.moderators + 5) as pool:
        threading.Thread(target=pager.serve_forever, daemon=True).start()
        try:
            scene = Scene(deployment, size, pager, patience)
            started = time.monotonic()
            scene.start()
            # A recovery can need all that a start does, so a slow machine gets more time.
            patience.seconds += time.monotonic() - started
            report("Lantern is up.")
            with _at_work(scene, size, pool):
                for lines in faults.ROUNDS:
                    chosen = [[d for d in line if faults.name_of(d) in (names or known)] for line in lines]
                    for line in as_completed(pool.submit(_drill, scene, each, report) for each in chosen):
                        line.result()
            connection.close()
            return all([_reported(partial(check, scene), report) for check in requirements.ALL])  # noqa: C419
        finally:
            patience.over.set()
            deployment.stop_services()
            pager.shutdown()


@contextmanager
def _at_work(scene: Scene, size: Size, pool: ThreadPoolExecutor) -> Iterator[None]:
    for browser in (scene.admin, *scene.moderators):
        browser.sign_in()
    calm, done = threading.Event(), threading.Event()
    posting = pool.submit(
        scene.forum.keep_posting, at_least=size.posts, per_second=size.posts_per_second, calm=calm
    )
    working = [pool.submit(moderator.work, done) for moderator in scene.moderators]
    try:
        yield
        calm.set()
        posting.result()
    finally:
        done.set()
    for each in working:
        each.result()


def _drill(scene: Scene, line: list[faults.Drill], report: Callable[[str], None]) -> None:
    for drill in line:
        started = time.monotonic()
        try:
            drill(scene)
        except Failed as failure:
            raise Failed(f"{faults.name_of(drill)}: {failure}") from None
        finally:
            connection.close()
        report(f"{faults.name_of(drill)}: recovered in {time.monotonic() - started:.0f} s.")


def _reported(check: Callable[[], str], report: Callable[[str], None]) -> bool:
    try:
        report(check())
    except Failed as failure:
        report(f"FAILED {failure}")
        return False
    return True
