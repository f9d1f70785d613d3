import pytest

from classifiers import methods
from classifiers.contract import Post
from classifiers.datasets import DataError
from classifiers.methods import tasks
from classifiers.posts.encoders import ModelError

POSTS = [
    Post("two", "The weather is mild. Sadly I lost my job.\nToday I cannot pay rent."),
    Post("empty", ""),
    Post("none", "The weather is mild."),
]
SPANS = [[(29, 40, "work"), (50, 65, "money")], [], []]


@pytest.mark.parametrize("variant", ["bilstm-crf", "feature-crf"])
def test_each_tagger_learns_and_reloads(train, variant, tmp_path):
    model = train(f"stressor-spans:{variant}", epochs=10)
    assert model.predict(POSTS) == SPANS
    model.save(tmp_path)
    reloaded = methods.load(tmp_path)
    assert [reloaded.predict([post])[0] for post in POSTS] == SPANS


def test_transfer_gives_a_head_start(train, pipeline):
    short = {"epochs": 1, "posts": 4}
    assert train("stressor-spans:transfer-crf", source=str(pipeline), **short).predict(POSTS) == SPANS
    assert train("stressor-spans", **short).predict(POSTS) != SPANS


def test_transfer_is_refused_without_a_source_that_fits(train, pipeline, tiny_encoder):
    with pytest.raises(ModelError, match="source=FOLDER"):
        train("stressor-spans:transfer-words")
    with pytest.raises(ModelError, match="another width"):
        train("stressor-spans:transfer-words", source=str(pipeline), vectors="", width=8)


def test_spans_without_categories_count_as_other(corpus, tiny_encoder):
    bare = [tasks.Example(e.item, ((*e.label[0][:2], None),)) for e in corpus.examples(tasks.SPANS)]
    model = methods.create("stressor-spans:feature-crf")
    model.train(bare, corpus)
    assert model.predict(POSTS[:1]) == [[(29, 40, "other"), (50, 65, "other")]]


def test_one_post_is_too_few(corpus):
    with pytest.raises(DataError, match="two posts"):
        methods.create("stressor-spans").train(corpus.examples(tasks.SPANS)[:1], corpus)
