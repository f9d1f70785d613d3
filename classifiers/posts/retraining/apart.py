"""Runs heavy work in a process of its own, on one thread, and only when nothing else wants the processor."""

import multiprocessing
import os
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")
Report = Callable[[float], None]
"""Takes the share of the work that is done."""

_POLL_SECONDS = 1
_ONE_THREAD = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "TOKENIZERS_PARALLELISM": "false",
    "CUDA_VISIBLE_DEVICES": "",  # A GPU has no priorities, so it is left to live scoring.
}


class Crashed(Exception):
    """The work failed. The message holds nothing that the work had read."""


class Killed(Exception):
    """The work's process was ended from outside, as by a shutdown or for want of memory."""


def run_apart(work: Callable[[Report], T], watch: Report = lambda share: None) -> T:
    """Calls `watch` at least once a second. If that raises, or this process dies, the work ends."""
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    child = context.Process(target=_serve, args=[theirs], daemon=True)
    child.start()
    theirs.close()
    done = 0.0
    try:
        while True:
            if ours.poll(_POLL_SECONDS):
                match ours.recv():
                    case "ready", pid:
                        give_way(pid)
                        ours.send(work)
                    case "progress", share:
                        done = share
                    case "result", result:
                        return result
                    case "error", error:
                        raise error
            watch(done)
    except (EOFError, ConnectionError):
        raise Killed from None
    finally:
        child.kill()
        child.join()
        ours.close()


def _serve(parent: Connection) -> None:
    # Libraries read these as they are imported, which receiving the work does.
    os.environ.update(_ONE_THREAD)
    os.setsid()
    from classifiers.posts.encoders import ModelError

    try:
        parent.send(("ready", os.getpid()))
        work = parent.recv()
        threading.Thread(target=_end_with, args=[parent], daemon=True).start()
        parent.send(("result", work(lambda share: parent.send(("progress", share)))))
    except ModelError as error:
        parent.send(("error", error))
    except Exception as error:
        # What an exception says can quote a post.
        where = "".join(traceback.format_tb(error.__traceback__))
        parent.send(("error", Crashed(f"{type(error).__name__}\n{where}")))


def _end_with(parent: Connection) -> None:
    parent.poll(None)  # The parent sends nothing more, so this returns when it has gone.
    os._exit(1)


def give_way(pid: int) -> None:
    """For a process that leads a session of its own."""
    os.setpriority(os.PRIO_PROCESS, pid, 19)
    if sys.platform == "linux":
        os.sched_setscheduler(pid, os.SCHED_IDLE, os.sched_param(0))
        # Linux can share the processor equally among sessions first, whatever the priorities within each.
        with suppress(OSError):
            Path(f"/proc/{pid}/autogroup").write_text("19")
