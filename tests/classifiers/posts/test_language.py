import pytest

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
    aside = "Esta noche me voy a quitar la vida."
    text = f"We went to the shops and then watched the football together. {aside} The weather is fine today."
    route = router.route(text)
    assert (route.language, route.texts["en"]) == ("en", text)
    assert route.texts["es"].strip() == aside
    assert route.texts["es"].index(aside) == text.index(aside)
