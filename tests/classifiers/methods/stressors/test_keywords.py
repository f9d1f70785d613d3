import pytest

from classifiers.methods.stressors.keywords import passes


@pytest.mark.parametrize("text", ["I feel SUICIDAL", "i don’t want to live", "I might kill\n  myself"])
def test_a_key_phrase_passes_however_it_is_typed(text):
    assert passes(text)


@pytest.mark.parametrize(
    "text",
    [
        "I will send it all tomorrow",
        "A suicide bomber was stopped",
        "Feeling suicidal? Call our hotline",
        "On suicide: https://example.org",
        "On suicide: [link]",
    ],
)
def test_a_post_is_dropped_without_a_keyword_or_with_a_stop_phrase_or_link(text):
    assert not passes(text)
