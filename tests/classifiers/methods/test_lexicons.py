import pytest

from classifiers.methods import lexicons


def test_words_endings_and_phrases_count_whatever_their_case_accents_or_apostrophes():
    rows = lexicons.shares(["Can’t SLEEP, suicidal again", "Intenté matarme", ""])
    english, spanish, empty = (
        {c: s for c, s in zip(lexicons.CATEGORIES, row, strict=True) if s} for row in rows
    )
    assert english == pytest.approx({"negation": 0.25, "insomnia": 0.25, "suicide": 0.25})
    assert (set(spanish), empty) == ({"attempt", "suicide"}, {})


def test_sentiment_has_the_sign_of_the_text():
    good, bad, nothing = lexicons.sentiment(["What a lovely day.", "This is not good.", ""])
    assert bad < nothing == 0 < good
