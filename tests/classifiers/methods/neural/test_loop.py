import pytest
import torch
from torch import nn

from classifiers.datasets import DataError
from classifiers.methods.neural.loop import Schedule, fit, hold_out, read_all
from classifiers.methods.neural.weights import arrays_of, restore
from classifiers.posts.encoders import ModelError

DOUBLES = [(x / 4, x / 2) for x in range(-8, 9)]


def line():
    return nn.Linear(1, 1)


def squared_error(network, batch):
    x, y = torch.tensor(batch).T
    return (network(x[:, None])[:, 0] - y).square().mean()


def test_the_same_seed_learns_the_same_weights():
    schedule = Schedule(epochs=30, batch=4, rate=0.1, warm_up=0.1, patience=30)
    first, second = (fit(line, squared_error, *hold_out(DOUBLES), schedule) for _ in range(2))
    assert first.weight.item() == second.weight.item() == pytest.approx(2, abs=0.05)


def test_training_stops_when_it_no_longer_helps_and_keeps_the_best_epoch():
    seen = []

    def watched(network, batch):
        if not network.training:
            seen.append(network.weight.item())
        return squared_error(network, batch)

    opposite = [(x, -y) for x, y in DOUBLES]
    network = fit(line, watched, DOUBLES, opposite, Schedule(epochs=50, rate=0.1, patience=3, slow_after=2))
    assert len(seen) == 4
    assert network.weight.item() == seen[0]
    assert seen[3] - seen[2] < (seen[2] - seen[1]) / 5


def test_one_example_is_too_few():
    with pytest.raises(DataError, match="too few"):
        fit(line, squared_error, *hold_out(DOUBLES[:1]), Schedule())


def test_each_label_is_held_out_in_proportion():
    learned, held = hold_out(range(50), lambda number: number < 10)
    assert sorted(learned + held) == list(range(50))
    assert (len(held), sum(number < 10 for number in held)) == (10, 2)


def test_outputs_come_in_the_order_of_the_examples():
    assert read_all(lambda batch: map(str.upper, batch), ["ccc", "a", "bb"], 2, len) == ["CCC", "A", "BB"]


def test_weights_go_only_into_a_network_of_their_shape():
    saved = line()
    assert restore(line(), arrays_of(saved)).weight == saved.weight
    with pytest.raises(ModelError, match="do not fit"):
        restore(nn.Linear(2, 1), arrays_of(saved))
