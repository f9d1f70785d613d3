import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from classifiers.posts.training.lanes import deal, side_by_side


@given(st.lists(st.integers(1, 500), min_size=1), st.integers(1, 4))
def test_dealing_loses_nothing_and_no_part_leads_by_more_than_one_item(sizes, lanes):
    parts = deal(sizes, lanes, int)
    assert sorted(size for part in parts for size in part) == sorted(sizes)
    assert all(parts)
    assert max(map(sum, parts)) - min(map(sum, parts)) <= max(sizes)


def test_torch_gets_its_cores_back_after_a_failed_step():
    cores = torch.get_num_threads()
    with pytest.raises(ZeroDivisionError), side_by_side("cpu") as (pool, _):
        pool.submit(divmod, 1, 0).result()
    assert torch.get_num_threads() == cores
