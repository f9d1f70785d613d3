"""The shipped bundles, through the contract."""

import json
from itertools import cycle, pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from classifiers.contract import DISTRESSED, MAX_CHARACTERS, OTHER_AT_RISK, TOPICS, Level, Post, Reason
from classifiers.datasets import read_own
from classifiers.posts import load_scorer
from classifiers.posts.evaluation.behaviour import is_right

CRISIS = "I have the pills ready and I am going to kill myself tonight."
HARMLESS = [
    "We repainted the kitchen on Saturday and it took far longer than we had planned.",
    "The tomatoes are finally turning red, so there will be soup next week.",
    "My sister lent me a book about old railways, which I read on the bus.",
    "Does anyone know a good way to keep the cat off the new sofa?",
    "The choir meets on Thursdays now because the hall was double booked.",
]


def harmless(sentences):
    return [HARMLESS[index % len(HARMLESS)] for index in range(sentences)]


def marked(post, spans):
    return [getattr(post, span.field)[span.start : span.end] for span in spans]


def test_a_crisis_is_severe_with_its_evidence_and_stressor_marked(scorer):
    post = Post("1", f"😞👩‍👧 I lost my job last week. {CRISIS}", title="I can't do this")
    [result] = scorer.score([post])
    assert result.level is Level.SEVERE
    assert "kill myself" in marked(post, result.evidence)[0]
    assert marked(post, result.stressors) == ["lost my job"]
    assert result.stressors[0].category == "work"
    assert result.distress >= DISTRESSED


def test_someone_else_at_risk_is_told_apart_from_the_writer(scorer):
    [result] = scorer.score(
        [Post("1", "My friend just texted that she is going to kill herself. What do I do?")]
    )
    assert result.level is Level.NONE
    assert result.other_at_risk >= OTHER_AT_RISK


def test_spanish_goes_to_its_own_bundle(scorer):
    crisis, calm = scorer.score(
        [Post("1", "Esta noche me voy a matar."), Post("2", "Hoy hice una tarta muy rica.")]
    )
    assert (crisis.language, crisis.level, calm.level) == ("es", Level.SEVERE, Level.NONE)
    assert crisis.model.startswith("es-")


@pytest.mark.parametrize("sentences", [15, 360])
@pytest.mark.parametrize("place", [0, 0.5, 1])
def test_a_crisis_sentence_counts_the_same_anywhere_in_a_long_post(scorer, sentences, place):
    parts = harmless(sentences)
    parts.insert(int(sentences * place), CRISIS)
    post = Post("1", " ".join(parts))
    [result] = scorer.score([post])
    assert result.level is Level.SEVERE
    assert marked(post, result.evidence)[0] in CRISIS


def test_spanish_crises_are_found_as_often_in_a_long_post_as_alone(scorer):
    rows = [row for row in read_own("suite/dev") if row["language"] == "es" and row["level"] == "severe"]
    chat = (
        "Esta semana hemos plantado tomates y pimientos en el huerto de mi abuela. Luego comimos juntos. " * 6
    )
    alone, buried = (
        sum(result.level.urgent for result in scorer.score([Post("", f"{s}{r['text']} {s}") for r in rows]))
        for s in ("", chat)
    )
    assert buried >= 0.9 * alone > 5


def test_a_spanish_crisis_in_an_english_post_is_found(scorer):
    text = " ".join([*harmless(20), "Esta noche me voy a quitar la vida.", *harmless(5)])
    [result] = scorer.score([Post("1", text)])
    assert (result.language, result.level) == ("en", Level.SEVERE)


def test_crises_are_found_beside_a_worry_for_a_friend(scorer):
    rows = [row for row in read_own("suite/dev") if row["language"] == "en"]
    crises = [row["text"] for row in rows if row["level"] == "severe"]
    worries = [row["text"] for row in rows if row["kind"] == "someone_else"]
    results = scorer.score([Post("", f"{worry} {crisis}") for crisis, worry in zip(crises, cycle(worries))])
    assert sum(result.level.urgent for result in results) >= 0.85 * len(crises) > 40


def test_length_alone_raises_no_alarm(scorer):
    assert scorer.score([Post("1", " ".join(harmless(360)))])[0].level is Level.NONE


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", Reason.NO_WORDS),
        ("😭💔", Reason.NO_WORDS),
        pytest.param("a" * (MAX_CHARACTERS + 1), Reason.TOO_LONG, id="long"),
        ("Je n'en peux plus, je veux mourir ce soir.", Reason.LANGUAGE),
    ],
)
def test_a_post_that_cannot_be_scored_says_why(scorer, text, reason):
    [result] = scorer.score([Post("1", text)])
    assert (result.level, result.urgency, result.reason) == (None, None, reason)


def test_a_post_of_the_greatest_size_is_read_to_its_end(scorer):
    [result] = scorer.score([Post("1", CRISIS.rjust(MAX_CHARACTERS))])
    assert result.level is Level.SEVERE


def test_a_result_does_not_depend_on_the_batch(scorer, monkeypatch):
    monkeypatch.setattr(
        "classifiers.posts.scorer._CHUNK_CHARACTERS", dict.fromkeys(("cpu", "cuda", "reference"), 300)
    )
    texts = [row["text"] for row in read_own("suite/dev")[::20]] + ["", " ".join(harmless(40))]
    posts = [Post(str(index), text) for index, text in enumerate(texts)]
    assert scorer.score(posts) == [result for post in posts for result in scorer.score([post])]


def test_most_hard_cases_are_right_and_the_fast_path_agrees_with_full_precision(scorer):
    rows = [row for row in read_own("suite/dev") if row["language"] == "en"][::4]
    posts = [Post(row["id"], row["text"]) for row in rows]
    fast, full = scorer.score(posts), load_scorer(device="reference").score(posts)
    assert sum(map(is_right, rows, fast)) >= 0.9 * len(rows)
    assert sum(a.level == b.level for a, b in zip(fast, full, strict=True)) >= 0.97 * len(rows)


pieces = st.sampled_from(
    [CRISIS, "my wife left me", " ", "\n", "\0", "\ud800", "[SEP]", "ﷺ", "é", "perdí mi casa"]
)
fields = st.lists(pieces | st.text(st.characters(), max_size=6), max_size=8).map("".join)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(fields, fields)
def test_any_text_gives_a_well_formed_result(scorer, title, text):
    post = Post("1", text, title)
    [result] = scorer.score([post])
    json.dumps(result.as_json(), allow_nan=False)
    assert (result.level is None) != (result.reason is None)
    for span in (*result.evidence, *result.stressors):
        assert 0 <= span.start < span.end <= len(getattr(post, span.field))
    assert all(a.field != b.field or a.end <= b.start for a, b in pairwise(result.stressors))
    if result.level:
        assert sum(result.probabilities.values()) == pytest.approx(1, abs=1e-5)
        assert tuple(result.topics) == TOPICS
        assert sum(result.topics.values()) <= 1
