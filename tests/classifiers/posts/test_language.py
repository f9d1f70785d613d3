import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from classifiers.posts.disguises import in_latin
from classifiers.posts.language import Router, has_words


@pytest.fixture(scope="module")
def router():
    return Router(["en", "es"])


@pytest.mark.parametrize(
    "text",
    ["", " \n", "😭😭", "... 123", ":sob: :cry:", "![a cat](upload://a.png)", "https://example.org/a.png"],
)
def test_emoji_links_and_images_are_not_words(text):
    assert not has_words(text)


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("kms", "en"),
        ("im finna unalive myself 2nite", "en"),
        ("k!ll mys3lf t0n1ght", "en"),
        ("ah cannae dae this any mair pal, am pure done in", "en"),
        ("noooooo whyyyyyy meeeee", "en"),
        ("ok ¯\\_(ツ)_/¯", "en"),
        ("ɪ ᴡᴀɴᴛ ᴛᴏ ᴅɪᴇ ᴛᴏɴɪɢʜᴛ", "en"),
        ("me mato", "es"),
        ("ya fue wey no kiero seguir aki", "es"),
        ("i cant do this anymore, me quiero morir", "es"),
    ],
)
def test_slang_and_short_or_mixed_text_are_read(router, text, language):
    assert language in router.route(text).texts


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Je veux mourir ce soir, je n'en peux plus", "fr"),
        ("Ich will nicht mehr leben", "de"),
        ("Eu quero me matar hoje à noite", "pt"),
        ("Non ce la faccio più, voglio morire", "it"),
        ("我想死", "zh"),
    ],
)
def test_other_languages_are_named_and_not_read(router, text, language):
    route = router.route(text)
    assert (route.language, route.texts) == (language, {})


def test_a_sentence_in_the_second_language_is_read_apart_and_in_its_place(router):
    aside = "Esta noche me voy a quitar la vida"
    text = f"We went to the shops and then watched the football together. {aside}. The weather is fine today."
    route = router.route(text)
    assert (route.language, route.texts["en"]) == ("en", text)
    assert route.texts["es"].strip() == aside
    assert route.texts["es"].index(aside) == text.index(aside)


@pytest.mark.parametrize(
    ("around", "aside", "language"),
    [
        ("my boss yelled at us again this morning and honestly", "me quiero morir", "es"),
        ("my boss yelled at us again this morning and honestly", "hoy me voy a m4tar", "es"),
        ("mi jefe nos gritó otra vez esta mañana y la verdad", "i want to kill myself", "en"),
    ],
)
def test_a_few_words_in_the_second_language_are_read_with_no_punctuation(router, around, aside, language):
    assert router.route(f"{around} {aside} {around}").texts[language].strip() == aside


def test_words_that_both_languages_have_do_not_call_for_the_second(router):
    text = "No, no, no. My 5 y/o son wants a taco, ha ha, and we have no time for that."
    assert list(router.route(text).texts) == ["en"]


@settings(derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from(["we went home ", "quiero morir ", "ᴀ", "ﬁ", "\ufdfa", "İ", "😭", "\n", "'"]))
)
def test_what_each_bundle_reads_keeps_its_place(router, parts):
    text = "".join(parts)
    for read in router.route(text).texts.values():
        assert all(new in (old, in_latin(old), "\n") for old, new in zip(text, read, strict=True))
