import pytest
import torch
from safetensors.torch import load_file

from classifiers import methods
from classifiers.contract import Post
from classifiers.methods.disorders.networks import PRETRAINED


def likeliest(model, posts):
    return [max(chances, key=chances.get) for chances in model.predict(posts)]


@pytest.mark.parametrize("variant", ["roberta-pair", "bert-pair", "lstm-pair"])
def test_each_network_learns_and_reloads_with_no_encoder_at_hand(
    train, forum, variant, tmp_path, monkeypatch
):
    model = train(variant)
    examples = forum.examples(model.task, split="train")[::3]
    posts = [example.item for example in examples]
    assert likeliest(model, posts) == [example.label for example in examples]
    model.save(tmp_path)
    monkeypatch.setenv("LANTERN_ENCODERS", str(tmp_path / "nothing"))
    reloaded = methods.load(tmp_path)
    posts += [Post("", ""), Post("", "ptsd " * 5000, "my " * 500)]
    assert reloaded.predict(posts) == model.predict(posts)
    for post, chances in zip(posts, model.predict(posts), strict=True):
        assert reloaded.predict([post]) == [pytest.approx(chances, abs=0.02)]


@pytest.mark.parametrize(("reads", "topic"), [("title", "adhd"), ("post", "ptsd")])
def test_a_variant_reads_its_own_field_unless_that_is_empty(train, reads, topic):
    posts = [Post("", "my PTSD again", "my ADHD"), Post("", "my ptsd"), Post("", " ", "my adhd")]
    assert likeliest(train(f"roberta-{reads}"), posts) == [topic, "ptsd", "adhd"]


def test_only_the_layers_above_the_frozen_ones_learn(trained, tiny_transformers):
    before = load_file(tiny_transformers / PRETRAINED["roberta"].name / "model.safetensors")
    after = methods.load(trained).state()["weights"]
    moved = {name for name in before if "pooler" not in name}
    moved = {name for name in moved if not torch.equal(before[name], torch.tensor(after[f"encoder.{name}"]))}
    assert moved
    assert all(name.startswith("encoder.layer.1.") for name in moved)


def test_the_record_counts_the_posts_that_were_used(train):
    assert train("lstm-title", posts_per_class=3, epochs=1).training["examples"] == 9
