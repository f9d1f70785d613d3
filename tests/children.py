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
