import pytest
from hypothesis import given
from hypothesis import strategies as st

from triage.text import quotes

PARTS = ["[quote=in]", "[quote=out]", "[QUOTE]", "[/quote]", "\n", "> ", "word ", "😭", "[quote="]
TEXTS = st.lists(st.sampled_from(PARTS), max_size=14).map("".join)


@given(TEXTS)
def test_own_and_quoted_words_keep_their_offsets_and_never_overlap(text):
    own, quoted = quotes.split(text)
    assert len(own) == len(text)
    for character, mine, theirs in zip(text, own, quoted.ljust(len(text)), strict=True):
        assert mine.isspace() or theirs.isspace()
        assert {mine, theirs} <= {character, " ", "\n"}
    assert own.count("😭") + quoted.count("😭") <= text.count("😭")


@given(TEXTS, st.data())
def test_removing_quotes_leaves_none_of_the_author_and_moves_spans_to_match(text, data):
    kept, cuts = quotes.without_quotes(text, lambda author: author == "out")
    assert all(quote.author != "out" for quote in quotes.tagged_quotes(kept))
    start, end = sorted(data.draw(st.lists(st.integers(0, len(text)), min_size=2, max_size=2)))
    if place := quotes.moved(start, end, cuts):
        assert kept[slice(*place)] == text[start:end]


@pytest.mark.parametrize(
    ("tag", "author"),
    [
        ('[quote="ash, post:1, topic:2"]', "ash"),
        ('[quote="Ash Grey, post:1, topic:2, username:ash"]', "ash"),
        ("[QUOTE=ash]", "ash"),
        ("[quote=ash;1234]", "ash"),
        ("[quote=ash post_id=12 time=1500000000 user_id=3]", "ash"),
        ("[quote]", None),
    ],
)
def test_the_author_is_read_from_the_tag(tag, author):
    assert [quote.author for quote in quotes.tagged_quotes(f"{tag}words[/quote]")] == [author]


@pytest.mark.parametrize("text", [">.< I give up", ">2 years of this", "[quote=ash] never closed"])
def test_faces_numbers_and_unclosed_tags_are_the_writer_s_own_words(text):
    assert quotes.split(text) == (text, "")
