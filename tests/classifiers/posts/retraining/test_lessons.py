from hypothesis import given
from hypothesis import strategies as st

from classifiers.contract import Post, Span
from classifiers.datasets import read_own
from classifiers.posts.retraining.lessons import Lesson, rehearsal


@given(st.text(), st.text(min_size=1), st.data())
def test_a_stressor_keeps_its_words_when_title_and_text_are_joined(title, text, data):
    post = Post("", text, title)
    field = data.draw(st.sampled_from(["text", "title"] if title else ["text"]))
    words = getattr(post, field)
    start = data.draw(st.integers(0, len(words) - 1))
    end = data.draw(st.integers(start + 1, len(words)))
    example = Lesson(post, None, (Span(field, start, end, "work"),)).example()
    [(first, last, _)] = example.stressors
    assert example.text[first:last] == words[start:end]


def test_stressors_that_nobody_corrected_teach_nothing_and_removed_ones_teach_none():
    assert Lesson(Post("", "words"), None).example().stressors is None
    assert Lesson(Post("", "words"), None, ()).example().stressors == ()


def test_no_hard_case_is_rehearsed():
    rehearsed = {example.text for language in ("en", "es") for example in rehearsal(language)}
    assert len(rehearsed) > 1000
    assert rehearsed.isdisjoint(row["text"] for row in read_own("suite/*"))
