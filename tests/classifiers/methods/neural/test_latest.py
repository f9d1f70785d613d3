from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from classifiers.contract import History, MemberPost
from classifiers.datasets import DataError
from classifiers.methods.neural.latest import latest_texts

START = datetime(2024, 1, 1, tzinfo=UTC)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.integers(0, 90)), st.integers(1, 9))
def test_a_window_holds_the_latest_posts_in_order_however_they_were_given(days, most):
    history = History("1", tuple(MemberPost(str(day), created_at=START + timedelta(day)) for day in days))
    inside = [day for day in sorted(days) if day >= max(days) - 30]
    assert list(map(int, latest_texts(history, most, 30))) == inside[-most:]


def test_undated_posts_keep_their_order_and_allow_no_window():
    history = History("7", (MemberPost("b", created_at=START), MemberPost("a", "Title")))
    assert latest_texts(history, 5) == ["b", "Title\n\na"]
    with pytest.raises(DataError, match='"created_at" on every post of member 7'):
        latest_texts(history, 5, 30)
