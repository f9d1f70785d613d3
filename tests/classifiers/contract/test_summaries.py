from hypothesis import given, settings
from hypothesis import strategies as st

from classifiers.contract import Span, summary
from tests.classifiers.contract.posts import post


def marked(text, evidence="", stressor="", category=None):
    def spans(phrase, *more):
        return (Span("text", text.index(phrase), text.index(phrase) + len(phrase), *more),) if phrase else ()

    return post(text, evidence=spans(evidence), stressors=spans(stressor, category))


def said(profile):
    return [getattr(profile[s.position], s.field)[s.start : s.end] for s in summary(profile)]


def test_two_statements_of_risk_come_first_and_then_each_kind_of_stressor():
    profile = [
        marked("Hello. I do not want to wake up! Bye.", "want to wake up"),
        marked("i do not want to wake up", "wake up"),
        marked("I lost my job. I have a plan.", "a plan", "lost my job", "work"),
        marked("My boss shouts. Nothing helps.", "Nothing helps", "boss", "work"),
        marked("The rent is due.", "", "rent", "money"),
    ]
    assert said(profile) == [
        "I do not want to wake up!",
        "I have a plan.",
        "I lost my job.",
        "The rent is due.",
    ]


def test_posts_with_nothing_marked_give_their_openings():
    profile = [post("One here. Two here.", title="A title"), post("Three there. Four there.")]
    assert said(profile) == ["A title", "Three there.", "One here."]
    assert summary([]) == []


def test_a_post_with_no_full_stop_is_cut_around_its_evidence():
    [sentence] = said([marked("and so on " * 200 + "i will not end it " + "and so forth " * 200, "end it")])[
        :1
    ]
    assert "i will not end it" in sentence
    assert len(sentence) <= 320


@settings(derandomize=True, deadline=None)
@given(
    st.lists(st.tuples(st.text("ab 😀.!\n", max_size=40), st.integers(0, 40), st.integers(1, 9)), max_size=6)
)
def test_sentences_lie_within_their_posts_and_never_overlap(drawn):
    profile = [post(text, evidence=(Span("text", start, start + size),)) for text, start, size in drawn]
    sentences = summary(profile)
    assert len(sentences) <= 4
    assert all(0 <= s.start < s.end <= len(profile[s.position].text) for s in sentences)
    places = [(s.position, at) for s in sentences for at in range(s.start, s.end)]
    assert len(places) == len(set(places))
