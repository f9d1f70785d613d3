import shutil

import pytest
from safetensors.numpy import save

from classifiers.contract import Post
from classifiers.datasets import read_own
from classifiers.posts.bundle import Bundle, load_bundles
from classifiers.posts.scorer import PostScorer
from classifiers.posts.training.examples import from_triage, load_examples
from classifiers.posts.training.loop import Recipe, fit


def test_a_model_can_learn_a_few_posts_by_heart_and_keeps_them_when_reloaded(
    tiny_encoder, invented, tmp_path, monkeypatch
):
    monkeypatch.setattr("classifiers.posts.training.mixture.roughen", lambda example, _: example)
    rows = [next(row for row in invented if row["level"] == level) for level in ("none", "severe")]
    rows.append(next(row for row in invented if row["stressors"] and row["evidence"]))
    sources = {"labelled": [], "forums": [], "written_en": [from_triage(row) for row in rows]}
    recipe = Recipe({"written_en": 1}, steps=120, rate=5e-3, step_tokens=60)
    fit(Bundle("en", tiny_encoder, save({})), sources, recipe, print).save(tmp_path)

    results = PostScorer(load_bundles(tmp_path), "cpu").score([Post("", row["text"]) for row in rows])
    for row, result in zip(rows, results, strict=True):
        assert (result.level, result.about) == (row["level"], row["about"])
        assert [[s.start, s.end, s.category] for s in result.stressors] == row["stressors"]
        assert next(([s.start, s.end] for s in result.evidence), None) == row["evidence"]


def test_training_sees_no_dev_or_test_post(data_folder, invented):
    seen = {example.text for examples in load_examples(data_folder, "train").values() for example in examples}
    from_folder = {
        e.text
        for name in ("labelled", "assessed", "tweets", "forums")
        for e in load_examples(data_folder, "train")[name]
    }
    assert from_folder == {row["text"] for row in invented[::3]}
    assert not seen & {row["text"] for row in read_own("written/*") if row["split"] != "train"}


def test_translations_in_the_data_folder_are_used_by_split(data_folder, invented, tmp_path):
    assert load_examples(data_folder, "train")["translated"] == []
    folder = shutil.copytree(data_folder, tmp_path / "data")
    shutil.copy(folder / "triage_model_labelled.jsonl.gz", folder / "translated_es.jsonl.gz")
    assert [e.text for e in load_examples(folder, "train")["translated"]] == [
        r["text"] for r in invented[::3]
    ]


def test_a_model_learns_the_levels_that_only_its_teacher_knows(tiny_encoder, invented, monkeypatch):
    monkeypatch.setattr("classifiers.posts.training.mixture.roughen", lambda example, _: example)
    rows = [next(row for row in invented if row["level"] == level) for level in ("none", "severe")]
    sources, blank = {"labelled": [from_triage(row) for row in rows]}, Bundle("en", tiny_encoder, save({}))
    teacher = fit(blank, sources, Recipe({"labelled": 1}, steps=100, rate=5e-3, step_tokens=60))
    recipe = Recipe({"taught_labelled": 1}, steps=100, rate=5e-3, step_tokens=60, seed=1)
    taught = PostScorer({"en": fit(blank, sources, recipe, teacher=teacher)}, "cpu")
    assert [r.level for r in taught.score([Post("", row["text"]) for row in rows])] == ["none", "severe"]


@pytest.mark.parametrize("nudge", [0, 1])
def test_a_seed_fixes_the_weights(tiny_encoder, invented, nudge):
    sources = {"labelled": [], "forums": [], "written_en": [from_triage(row) for row in invented]}

    def trained(seed):
        recipe = Recipe({"written_en": 1}, steps=4, rate=5e-3, step_tokens=200, seed=seed, nudge=nudge)
        return fit(Bundle("en", tiny_encoder, save({})), sources, recipe).changes

    assert trained(1) == trained(1) != trained(2)
