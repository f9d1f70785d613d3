import torch
from hypothesis import given
from hypothesis import strategies as st

from classifiers.posts import channels
from classifiers.posts.training.distil import taught_losses

BREAKS = st.lists(st.booleans(), min_size=1, max_size=30).map(torch.tensor)


def window(breaks, seed):
    return torch.randn(len(breaks) + 1, channels.COUNT, generator=torch.Generator().manual_seed(seed))


def pulls(rows, teachers, breaks):
    rows = rows.clone().requires_grad_()
    losses = taught_losses(rows, teachers, breaks)
    return {name: torch.autograd.grad(loss, rows, retain_graph=True)[0].abs().max() for name, loss in losses}


@given(BREAKS, st.integers(0, 99))
def test_a_network_that_agrees_with_its_teachers_has_nothing_to_learn(breaks, seed):
    rows = window(breaks, seed)
    assert all(pull < 1e-5 for pull in pulls(rows, [(rows, 0.7), (rows, 0.3)], breaks).values())


def test_the_same_answers_in_other_numbers_teach_nothing():
    breaks = torch.ones(12, dtype=torch.bool)
    rows = window(breaks, 0)
    other = rows.clone()
    for part in (channels.ATTENTION, channels.LEVEL, channels.ABOUT, channels.CATEGORY, channels.OPENS):
        other[:, part] += 3
    assert max(pulls(rows, [(other, 1.0)], breaks).values()) < 1e-5


def test_every_answer_that_differs_is_taught():
    breaks = torch.ones(12, dtype=torch.bool)
    found = pulls(window(breaks, 0), [(window(breaks, 1), 1.0)], breaks)
    assert len(found) == 8
    assert min(found.values()) > 1e-3
