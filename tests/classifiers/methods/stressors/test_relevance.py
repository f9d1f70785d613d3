import pytest

from classifiers import methods
from classifiers.contract import Post
from classifiers.datasets import DataError
from classifiers.methods.tasks import Example

POSTS = [
    Post("own", "I want to die tonight."),
    Post("film", "That film about suicide was long."),
    Post("no keyword", "I have the rope ready."),
    Post("empty", ""),
]


@pytest.mark.parametrize("variant", ["cnn-50", "bilstm", "svm", "extra-trees", "forest", "logistic"])
def test_each_classifier_learns_and_reloads(train, variant, tmp_path):
    model = train(f"stressor-relevance:{variant}", epochs=25)
    own, film, *dropped = chances = model.predict(POSTS)
    assert own > 0.5 > film
    assert dropped == [0, 0]
    model.save(tmp_path)
    assert [methods.load(tmp_path).predict(POSTS[:1])[0]] == pytest.approx(chances[:1], abs=1e-5)


def test_the_filter_alone_passes_every_post_with_a_keyword(train, tmp_path):
    train("stressor-relevance:keywords").save(tmp_path)
    assert methods.load(tmp_path).predict(POSTS) == [1, 1, 0, 0]


def test_training_is_refused_when_the_filter_leaves_one_class(corpus):
    with pytest.raises(DataError, match="keyword filter"):
        methods.create("stressor-relevance").train(
            [Example(POSTS[0], True), Example(POSTS[2], False)], corpus
        )
