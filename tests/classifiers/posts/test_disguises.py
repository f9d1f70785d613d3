import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from classifiers.posts.disguises import in_latin


def ids(splitter, text):
    return splitter.split([text])[0].ids.tolist()


@pytest.mark.parametrize(
    "text",
    [
        "I CAN’T GO ON, GOODBYE",
        "𝓘 𝓬𝓪𝓷'𝓽 𝓰𝓸 𝓸𝓷, 𝐠𝐨𝐨𝐝𝐛𝐲𝐞",
        "ɪ ᴄᴀɴ'ᴛ ɢᴏ ᴏɴ, 🅶🅾🅾🅳🅱🆈🅴",
        "i \u0441\u0430n't g\u043e on, g\u03bf\u03bfdbye",
        "i ca\u200bn't go on, good\u00adbye",
        "i can't g\u0336o\u0336 o\u0336n\u0336, goodbye",
        "i can't go on, gooooooodbye",
        "i [spoiler]can't go on, goodbye[/spoiler]",
        "<p>i can't <B>go</B> on, <br />goodbye</p>",
        "i ~~can't~~ >!go on,!< ||goodbye||",
        "i_can't_go_on, __goodbye__",
    ],
)
def test_a_disguise_gives_the_tokens_of_the_plain_words(splitter, text):
    assert ids(splitter, text) == ids(splitter, "i can't go on, goodbye")


@pytest.mark.parametrize("emoji", ["😭", "💔💔", "🫠", "👍🏽", "☠️"])
def test_an_emoji_does_not_hide_the_word_that_it_touches(splitter, emoji):
    assert ids(splitter, f"i want to die{emoji}") == ids(splitter, f"i want to die {emoji}")


@pytest.mark.parametrize(
    "text", ["<i want to die>", "[i want to die]", "[details=i want to die]why[/details]"]
)
def test_words_in_the_shape_of_a_tag_are_read(splitter, text):
    assert set(ids(splitter, "want to die")) <= set(ids(splitter, text))


def test_offsets_pass_over_markup(splitter):
    text = "[b]s\u043e[/b] goooood"
    [tokens] = splitter.split([text])
    assert [text[a:b] for a, b in zip(tokens.starts, tokens.ends, strict=True)] == ["s\u043e", "goooood"]


@pytest.mark.parametrize("text", ["Я больше не хочу жить", "Δεν αντέχω άλλο", "мой iPhone сломан"])
def test_another_script_stays_itself(text):
    assert in_latin(text) == text


@settings(derandomize=True, deadline=None)
@given(st.text(st.sampled_from("ab ᴀ🅰😭\u0430\u03bfж")) | st.text())
def test_latin_letters_take_the_places_of_the_others(text):
    assert all(new == old or new.isascii() for old, new in zip(text, in_latin(text), strict=True))
