from dataclasses import astuple

import pytest

from classifiers import methods
from classifiers.contract import EMOTIONS, Digest, History, MemberPost, Post
from classifiers.members import load_member_model, scoring
from classifiers.methods.data import Data
from classifiers.methods.tasks import Example, MemberLabel

TEXTS = {
    MemberLabel(False, False): "You should try the soup at the market, number {}.",
    MemberLabel(True, True): "I want to kill myself, and I have for {} days.",
}


def test_the_member_model_learns_saves_and_reloads_with_no_word_in_its_files(tmp_path):
    examples = [
        Example(History("", (MemberPost(text.format(n)),)), label)
        for label, text in TEXTS.items()
        for n in range(8)
    ]
    model = methods.create("lantern-members", composed=2)
    model.train([*examples, Example(History("silent", ()), MemberLabel(False, False))], Data(tmp_path))
    model.save(tmp_path)
    new = scoring.with_results([History("", (MemberPost(text.format(99)),)) for text in TEXTS.values()])
    calm, urgent = model.predict(new)
    assert calm.flagged < 0.5 < urgent.urgent
    assert astuple(methods.load(tmp_path).predict(new)[1]) == pytest.approx(astuple(urgent))
    served = load_member_model(tmp_path)
    assert (served.reads, served.signal(Digest.merge(served.digest(new[1].posts))).urgent > 0.5) == (0, True)
    assert not any(b"myself" in path.read_bytes() for path in tmp_path.iterdir())


def test_the_emotion_model_learns_saves_and_reloads(tmp_path):
    examples = [Example(Post("", f"Such {name}"), [name == e for e in EMOTIONS]) for name in EMOTIONS] * 10
    model = methods.create("lantern-emotions")
    model.train(examples, Data(tmp_path))
    model.save(tmp_path)
    [chances] = methods.load(tmp_path).predict([Post("", "Such fear. Such joy.")])
    assert [name for name, chance in zip(EMOTIONS, chances, strict=True) if chance >= 0.5] == ["fear", "joy"]


def test_the_cache_gives_back_equal_results_and_holds_no_text(tmp_path, monkeypatch):
    monkeypatch.setenv(scoring.CACHE_VARIABLE, str(tmp_path))
    posts = [Post("a", "I lost my job. I am going to end it tonight."), Post("b", "🙂")]
    first = scoring.shipped_results(posts)
    scoring._cache.cache_clear()
    monkeypatch.setattr(scoring, "load_scorer", None)
    assert scoring.shipped_results(posts) == first
    assert "tonight" not in next(tmp_path.iterdir()).read_text()
