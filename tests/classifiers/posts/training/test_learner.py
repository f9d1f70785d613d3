import pytest
import torch

from classifiers.posts.network import Network
from classifiers.posts.training.examples import from_triage
from classifiers.posts.training.learner import Learner
from classifiers.posts.training.loss import WEIGHTS
from classifiers.posts.windows import Splitter


@pytest.fixture
def passes(tiny_encoder):
    """The loss of each pass over one post, when it is learnt with a given nudge."""

    def learn(nudge, row):
        torch.manual_seed(0)
        network = Network(tiny_encoder.shape(), tiny_encoder.weights())
        splitter = Splitter(tiny_encoder.file("tokenizer.json"))
        learner = Learner(network, splitter, "cpu", teachers=[], anchor=None, nudge=nudge)
        learner.learn([(from_triage(row), *splitter.split([row["text"]]))], seed=0)
        count = len(learner.history["about"])
        return sum(
            WEIGHTS[name] * torch.tensor(losses).view(count, -1).sum(1)
            for name, losses in learner.history.items()
        ).tolist()

    return learn


@pytest.mark.parametrize("level", ["none", "severe"])
def test_a_nudged_post_is_learnt_as_it_is_and_then_in_a_harder_form(passes, invented, level):
    row = next(row for row in invented if row["level"] == level)
    [plain], [first, second] = passes(0, row), passes(1, row)
    assert first == pytest.approx(plain)
    assert second > first
