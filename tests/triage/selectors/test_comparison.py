from hypothesis import given
from hypothesis import strategies as st

from triage.models import Level
from triage.selectors.comparison import Read, compare

levels = st.sampled_from(Level.values)
reads = st.lists(
    st.builds(
        Read,
        st.integers(1, 9),
        levels,
        st.floats(0, 3),
        levels,
        st.booleans(),
        levels,
        st.sampled_from([0, 1, 50]),
    ),
    max_size=30,
)


@given(reads)
def test_a_model_finds_as_many_severe_posts_as_itself(reads):
    found = compare([read._replace(live_level=read.level) for read in reads]).severe_at_those_alerts
    assert found.candidate == found.live


@given(reads, st.randoms())
def test_the_order_of_the_rows_changes_nothing(reads, random):
    assert compare(reads) == compare(random.sample(reads, len(reads)))


def test_a_blind_review_uses_up_the_alerts_of_all_the_posts_that_it_stands_for():
    severe = [Read(n, "moderate", 2, "moderate", False, "severe", 1) for n in range(10)]
    harmless = Read(10, "severe", 3, "none", False, "none", 4)
    assert compare([*severe, harmless]).severe_at_those_alerts == (10, 6)
