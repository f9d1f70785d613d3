import html
import re

import regex
from hypothesis import given
from hypothesis import strategies as st

from triage.templatetags.lantern import marked
from triage.text.highlights import excerpt, pieces

TEXTS = st.lists(
    st.sampled_from(["a", " ", "<b>", "&", "e\u0301", "😭", "👩‍👩‍👧", "🇬🇧", "\n> "]), max_size=20
).map("".join)


def span(start, end, category=None, field="text"):
    return {"field": field, "start": start, "end": end, "category": category}


@st.composite
def marked_texts(draw):
    text = draw(TEXTS)
    places = st.lists(st.integers(0, len(text)), min_size=2, max_size=2).map(sorted)
    spans = st.lists(places.map(lambda place: span(*place, "work")), max_size=3)
    return text, draw(spans), draw(spans)


@given(marked_texts())
def test_pieces_join_to_the_text_cover_every_span_and_split_no_character(example):
    text, evidence, stressors = example
    cut = pieces(text, "text", evidence, stressors)
    assert [c for piece in cut for c in regex.findall(r"\X", piece.text)] == regex.findall(r"\X", text)
    at = [piece for piece in cut for _ in piece.text]
    assert all(at[i].evidence for each in evidence for i in range(each["start"], each["end"]))
    assert all(at[i].stressors for each in stressors for i in range(each["start"], each["end"]))


@given(marked_texts())
def test_a_member_s_text_stays_text(example):
    text, evidence, stressors = example
    page = marked(pieces(text, "text", evidence, stressors))
    words = re.sub(r"</?(mark|span)[^>]*>", "", page)
    assert "<" not in words
    assert html.unescape(words) == text


def test_overlapping_spans_are_all_marked_after_an_emoji():
    cut = pieces(
        "😭 lost my job today", "text", [span(7, 19)], [span(2, 13, "work"), span(0, 1, "loss", "title")]
    )
    assert [(piece.text, piece.evidence, piece.stressors, piece.labels) for piece in cut] == [
        ("😭 ", False, (), ()),
        ("lost ", False, ("work",), ()),
        ("my job", True, ("work",), ("work",)),
        (" today", True, (), ()),
    ]


def test_an_excerpt_shows_the_evidence_of_a_long_post():
    text = "filler " * 500 + "the point" + " filler" * 500
    line = excerpt("Title", text, [span(3500, 3509)])
    assert "the point" in line
    assert len(line) <= 141
