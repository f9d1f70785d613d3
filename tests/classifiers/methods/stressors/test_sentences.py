from hypothesis import given
from hypothesis import strategies as st

from classifiers.methods.neural.words import split_words
from classifiers.methods.stressors.sentences import LONGEST, Tag, split_sentences, to_places, to_tags


@given(st.text("ab.!'’ \n😀é", max_size=200))
def test_sentences_hold_every_word_once_and_in_order(text):
    sentences = split_sentences(text)
    assert all(sentences)
    assert [word for sentence in sentences for word in sentence] == split_words(text)


def test_a_sentence_ends_at_a_stop_or_a_new_line_but_not_within_a_number():
    sentences = split_sentences("I owe 2.5 grand. So\nwhat")
    assert [sentence[-1].text for sentence in sentences] == [".", "So", "what"]


def test_text_without_a_stop_is_cut():
    assert [len(sentence) for sentence in split_sentences("on " * (LONGEST + 1))] == [LONGEST, 1]


@given(st.lists(st.sampled_from(Tag), min_size=1, max_size=20))
def test_spans_survive_the_trip_through_tags(tags):
    [sentence] = split_sentences("😀é " * (len(tags) // 2) + "word" * (len(tags) % 2))
    places = to_places(sentence, tags)
    again = to_tags(sentence, places)
    assert to_places(sentence, again) == places
    assert list(map(bool, again)) == list(map(bool, tags))


def test_spans_that_overlap_or_cut_a_word_take_whole_words_once():
    [sentence] = split_sentences("lost my job today")
    assert to_places(sentence, to_tags(sentence, [(5, 10), (1, 7)])) == [(0, 7), (8, 11)]
