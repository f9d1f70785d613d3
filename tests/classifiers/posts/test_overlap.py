from hypothesis import given
from hypothesis import strategies as st

from classifiers.posts.overlap import overlap


def job(number, pauses, log):
    for step in range(pauses):
        log.append((number, step))
        yield
    log.append((number, "end"))
    return [number, number]


@given(st.lists(st.integers(0, 6), max_size=12))
def test_results_keep_their_order_however_long_each_job_takes(pauses):
    results = overlap(job(number, count, []) for number, count in enumerate(pauses))
    assert results == sorted([*range(len(pauses))] * 2)


def test_the_network_has_the_next_work_before_the_last_is_waited_for():
    log = []
    overlap(job(number, 1, log) for number in range(3))
    assert log == [(0, 0), (1, 0), (0, "end"), (2, 0), (1, "end"), (2, "end")]


@given(st.lists(st.integers(0, 3), max_size=40))
def test_few_jobs_hold_memory_at_once(pauses):
    log = []
    overlap(job(number, count, log) for number, count in enumerate(pauses))
    live = set()
    for number, step in log:
        (live.discard if step == "end" else live.add)(number)
        assert len(live) <= 4
