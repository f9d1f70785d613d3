from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st

from classifiers.posts.training.augment import apply_edits, bury, roughen, thin_out
from classifiers.posts.training.examples import Example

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
