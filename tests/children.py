"""Work for a child process, which has to be able to import it."""

import os
import time

from classifiers.posts.retraining import apart


def fail_on(text, report):
    raise KeyError(text)


def report_pid_and_wait(report):
    report(os.getpid())
    time.sleep(600)


def be_a_parent():
    apart.give_way = lambda pid: None
    apart.run_apart(report_pid_and_wait, lambda pid: pid and print(pid))


def priority_and_threads(report):
    return os.sched_getscheduler(0), os.nice(0), os.environ["OMP_NUM_THREADS"]


def retrain_briefly(*arguments):
    """The real thing, in as few steps as its lessons call for."""
    from classifiers.posts.retraining import errands, learning

    learning.FEWEST_STEPS = 5
    return errands.retrain(*arguments)


def examine_briefly(*arguments):
    """The real thing, on a few of the hard cases."""
    from classifiers.posts.retraining import errands, hard_cases

    rows = hard_cases.read_own("suite/dev")
    few = [
        row for kind in ("explicit_plan", "everyday") for row in [r for r in rows if r["kind"] == kind][:12]
    ]
    hard_cases.read_own, hard_cases._BURIED_POSTS = lambda pattern: few, 0
    return errands.examine(*arguments)
