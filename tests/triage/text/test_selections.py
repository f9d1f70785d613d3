import regex
from hypothesis import given
from hypothesis import strategies as st

from classifiers.contract import Span
from triage.text.highlights import pieces
from triage.text.selections import selected, typed

PARTS = st.lists(
    st.sampled_from(["a", "B", " ", "\r\n", "\n", "\r", "(.*", "e\u0301", "😭", "👩‍👩‍👧", "İ", "’", "死"]),
    max_size=8,
).map("".join)


def in_a_page(text):
    return text.replace("\r\n", "\n").replace("\r", "\n")


@given(PARTS, PARTS, PARTS)
def test_what_is_selected_in_the_page_is_what_gets_highlighted(before, words, after):
    before, words, after = before + "|", f"<{words}>", "|" + after
    text, start = before + words + after, len(in_a_page(before))
    span = selected(text, Span("text", start, start + len(in_a_page(words))))
    assert (span.start, span.end) == (len(before), len(before + words))
    overlapping = [{"field": "text", "start": 0, "end": span.start + 1}]
    cut = pieces(text, "text", overlapping, [{**span.as_json(), "category": "work"}])
    assert "".join(piece.text for piece in cut if piece.stressors) == words


@given(PARTS, st.integers(0, 40), st.integers(0, 40))
def test_any_selection_gives_whole_characters_inside_the_text_or_nothing(text, start, end):
    if span := selected(text, Span("text", start, end)):
        edges = {0, *(character.end() for character in regex.finditer(r"\X", text))}
        assert {span.start, span.end} <= edges
        assert text[span.start : span.end].strip()


@given(PARTS, PARTS, PARTS)
def test_typed_words_are_found_where_they_are(before, words, after):
    words = f"<{words}>"
    (span,) = typed({"title": "Other", "text": before + words + after}, " ".join(words.split()))
    assert (span.field, span.start, span.end) == ("text", len(before), len(before + words))


def test_typing_forgives_case_and_apostrophes_and_prefers_whole_words():
    assert [(s.start, s.end) for s in typed({"text": "I Can’t  pay"}, "can't pay")] == [(2, 12)]
    assert [s.start for s in typed({"text": "parents and rent"}, "rent")] == [12]
    assert [s.start for s in typed({"text": "我失业了"}, "失业")] == [1]
    assert typed({"text": "anything"}, " ") == []
