from random import Random

import pytest
import torch

from classifiers import methods
from classifiers.contract import History, MemberPost
from classifiers.datasets import DataError
from classifiers.methods.data import Data
from classifiers.methods.multitask_cnn.network import Branch, Document, Network
from classifiers.methods.multitask_cnn.options import Options
from classifiers.methods.multitask_cnn.second_task import second_task
from classifiers.posts.encoders import ModelError
from tests.classifiers.methods.invented_members import (
    WORDS,
    assert_learnt_and_reloads,
    chances,
    members,
    text,
    write_rows,
)

SMALL = {"filters": 8, "hidden": 8, "second_words": 12, "ensemble": 1, "epochs": 8, "batch": 12, "rate": 0.02}

pytestmark = pytest.mark.usefixtures("tiny_encoder")


@pytest.fixture
def data(tmp_path):
    random = Random(0)
    topics = {"none": "none", "ptsd": "low", "depression": "severe"}
    posts = [{"text": text(level, random), "topic": topic} for topic, level in [*topics.items()] * 8]
    write_rows(
        tmp_path / "topics.jsonl", [*posts, {"text": "unseen " * 50, "topic": "ptsd", "split": "test"}]
    )
    timelines = [
        {"id": level, "posts": [text(level, random)] * 8, "depressed": level != "none"} for level in WORDS
    ]
    write_rows(tmp_path / "timelines.jsonl", timelines)
    return Data(tmp_path)


def trained(data, variant="standard", **options):
    model = methods.create(f"multitask-cnn:{variant}", **SMALL | options)
    model.train(members(48), data)
    return model


@pytest.mark.parametrize("variant", ["standard", "single-task", "tweets", "soft-sharing", "random-vectors"])
def test_it_learns_saves_and_reloads(data, tmp_path, variant):
    assert_learnt_and_reloads(trained(data, variant), tmp_path / "model")


def test_a_saved_model_needs_no_vector_file(data, tmp_path):
    random, path = Random(0), tmp_path / "glove.txt"
    words = " ".join(WORDS.values()).split()
    path.write_text("".join(f"{w} {' '.join(str(random.gauss(0, 1)) for _ in range(20))}\n" for w in words))
    model = trained(data, vectors=str(path))
    path.unlink()
    assert_learnt_and_reloads(model, tmp_path / "model")


@pytest.mark.parametrize("variant", ["standard", "paired"])
def test_both_branches_read_the_one_members_text(data, variant, monkeypatch):
    model, seen, forward = trained(data, variant, epochs=1), [], Branch.forward

    def watched(branch, words, numbers, mask, empath):
        seen.append((branch, numbers.tolist(), empath.tolist()))
        return forward(branch, words, numbers, mask, empath)

    monkeypatch.setattr(Branch, "forward", watched)
    model.predict([History("1", (MemberPost("Garden pills."), MemberPost("Sad")))])
    vocabulary = model.state()["words"]
    own = [[vocabulary.index(word) + 2 for word in ("garden", "pills", "sad")]]
    assert len({branch for branch, _, _ in seen}) == 4
    assert all(numbers == own and empath == seen[0][2] for _, numbers, empath in seen)


def test_the_ensemble_gives_the_mean_of_its_networks(data):
    model, histories = trained(data, ensemble=2, epochs=1), [example.item for example in members(3)]
    state, together, apart = model.state(), chances(model, histories), []
    for at in range(2):
        model.restore(state | {"networks": [[saved[at]] for saved in state["networks"]]})
        apart.append(chances(model, histories))
    assert (apart[0] != apart[1]).all()
    assert together == pytest.approx((apart[0] + apart[1]) / 2, abs=1e-6)


@pytest.mark.parametrize(
    ("sharing", "pulled", "joined"), [("both", True, True), ("hard", False, True), ("soft", True, False)]
)
def test_soft_sharing_pulls_the_branches_together_and_hard_sharing_joins_them(sharing, pulled, joined):
    torch.manual_seed(0)
    network = Network(torch.randn(9, 4), Options(sharing=sharing, empath="", penalty=0))
    batch = [Document(torch.tensor([2, 3, 4]), torch.zeros(0))]
    assert (network.loss(batch, batch, lambda _: 0) > 0) == pulled
    network(batch).sum().backward()
    assert any(weight.grad is not None for weight in network.branches[1].parameters()) == joined


def test_several_disorders_mix_in_one_example_and_the_test_split_stays_out(data):
    controls, several = second_task(data, Options(second_words=48), 0)
    _, one = second_task(data, Options(disorders="PTSD"), 0)
    assert {word for run in controls for word in run} <= set(WORDS["none"].split())
    assert {word for run in one for word in run} <= set(WORDS["low"].split())
    assert any(all(set(run) & set(WORDS[level].split()) for level in ("low", "severe")) for run in several)


@pytest.mark.parametrize(
    ("options", "error", "cause"),
    [
        ({"disorders": "ptsd,pstd"}, DataError, "topic pstd"),
        ({"disorders": ""}, DataError, "disorders"),
        ({"controls": "ptsd", "disorders": "ptsd"}, DataError, "both"),
        ({"second_set": "smhd"}, DataError, "no smhd"),
        ({"empath": "gloom"}, ModelError, "no category called gloom"),
        ({"ensemble": 0}, ModelError, "greater than 0"),
    ],
)
def test_a_wrong_option_is_refused_with_the_cause(data, options, error, cause):
    with pytest.raises(error, match=cause):
        trained(data, **options)
