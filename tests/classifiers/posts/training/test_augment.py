from dataclasses import replace
from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st

from classifiers.contract import About
from classifiers.posts.training.augment import (
    apply_edits,
    beside,
    bury,
    excerpt,
    roughen,
    thin_out,
    with_trimming,
)
from classifiers.posts.training.examples import Example, at_least

TEXT = "Hello there. It rained. I lost my job. The bus was late. So it goes. I can't go on"
EXAMPLE = Example(TEXT, evidence=(TEXT.index("I can"), len(TEXT)), stressors=((26, 37, "work"),))
seeded = given(st.integers().map(Random))
quick = settings(derandomize=True, deadline=None)


def marked(example):
    return [example.text[start:end] for start, end, *_ in (example.evidence, *example.stressors)]


@quick
@seeded
def test_burying_keeps_spans_on_their_words(random):
    assert marked(bury(EXAMPLE, "One thing. Another thing.", random)) == ["I can't go on", "lost my job"]


@quick
@seeded
def test_a_trimming_keeps_spans_on_their_words(random):
    trimmed = with_trimming(EXAMPLE, random)
    assert trimmed.text != TEXT
    assert marked(trimmed) == marked(EXAMPLE)


@quick
@seeded
def test_beside_a_worry_for_a_friend_a_post_keeps_its_level_and_gains_someone_else_at_risk(random):
    worry = Example("She says she will jump.", at_least("none"), About.OTHER, other=True)
    crisis = beside(replace(EXAMPLE, at_least=at_least("severe"), about=About.SELF), worry, random)
    assert (crisis.at_least, crisis.about, crisis.other) == (at_least("severe"), About.SELF, True)
    assert marked(crisis) == marked(EXAMPLE)
    chat = beside(Example("Nice day.", at_least("none"), About.NO, other=False), worry, random)
    assert (chat.at_least, chat.about, chat.other) == (at_least("none"), None, True)


@quick
@seeded
def test_thinning_keeps_the_evidence_and_drops_a_stressor_only_with_its_words(random):
    thinned = thin_out(EXAMPLE, random)
    assert marked(thinned) == ["I can't go on", *["lost my job"] * ("job" in thinned.text)]


@quick
@seeded
def test_typos_keep_spans_on_their_words(random):
    evidence, stressor = marked(roughen(EXAMPLE, random))
    assert evidence in ("I can't go on", "I cant go on")
    assert stressor.startswith("l")
    assert stressor.endswith(" my job")


def test_a_span_grows_with_a_word_inside_it():
    assert marked(apply_edits(EXAMPLE, [(34, 37, "jobbb")]))[1] == "lost my jobbb"


CUES = {"I want to die. ": "low", "I will kill myself tonight. ": "severe", "It is all arranged.": "severe"}
LONG = (
    "The week has been a very long and grey one. I want to die. Nobody at work has said one word to me. "
    "I will kill myself tonight. The rain has not let up since last Monday morning. It is all arranged."
)
CUED = Example(
    LONG,
    at_least("severe"),
    cues=tuple((LONG.index(c), LONG.index(c) + len(c), level) for c, level in CUES.items()),
)


@quick
@seeded
def test_an_excerpt_has_the_level_of_the_cues_left_in_it(random):
    if part := excerpt(CUED, random):
        level = (
            "severe"
            if "tonight" in part.text or "arranged" in part.text
            else "low"
            if "die" in part.text
            else "none"
        )
        assert part.at_least == at_least(level)
        assert [part.text[start:end] for start, end, _ in part.cues] == [c for c in CUES if c in part.text]


def test_excerpts_reach_every_level_and_never_keep_a_cue_without_what_it_refers_to():
    parts = [part for seed in range(200) if (part := excerpt(CUED, Random(seed)))]
    assert {part.at_least for part in parts} == {at_least(level) for level in ("none", "low", "severe")}
    assert all("tonight" in part.text or "die" in part.text for part in parts if "arranged" in part.text)


@quick
@seeded
def test_thinning_keeps_every_cue(random):
    thinned = thin_out(CUED, random)
    assert [thinned.text[start:end] for start, end, _ in thinned.cues] == list(CUES)
