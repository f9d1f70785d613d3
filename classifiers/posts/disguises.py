"""Undoes what hides words from an encoder but not from a reader: markup, odd alphabets and the like."""

import re

from tokenizers import Regex, Tokenizer, normalizers, pre_tokenizers

_ALPHABET = "abcdefghijklmnopqrstuvwxyz"
_DECORATED = {
    "ᴀʙᴄᴅᴇꜰɢʜɪᴊᴋʟᴍɴᴏᴘꞯʀꜱᴛᴜᴠᴡxʏᴢ": _ALPHABET,
    "🅐🅑🅒🅓🅔🅕🅖🅗🅘🅙🅚🅛🅜🅝🅞🅟🅠🅡🅢🅣🅤🅥🅦🅧🅨🅩": _ALPHABET,
    "🅰🅱🅲🅳🅴🅵🅶🅷🅸🅹🅺🅻🅼🅽🅾🅿🆀🆁🆂🆃🆄🆅🆆🆇🆈🆉": _ALPHABET,
}
"""The alphabets of fancy-text generators that NFKC leaves alone."""
_LOOKALIKES = {"аесіјкорѕуԁхАВСЕНІКМОРЅТХ": "aecijkopsydxABCEHIKMOPSTX", "αεικνορυ": "aeikvopu", "ғǫ": "fq"}
"""These belong to other languages, so they count as Latin only beside a Latin letter."""

_FROM_DECORATED, _FROM_LOOKALIKE = (
    str.maketrans("".join(table), "".join(table.values())) for table in (_DECORATED, _LOOKALIKES)
)
_LOOKALIKE_RUN = f"[{''.join(_LOOKALIKES)}]{{1,20}}"
_BESIDE_LATIN = re.compile(f"(?<=[a-zA-Z]){_LOOKALIKE_RUN}|{_LOOKALIKE_RUN}(?=[a-zA-Z])")

# Only the name of a tag is dropped, and only if nothing else is in it or "=" follows:
# "<i want to die>" has the shape of a tag too.
_TAGS = "b|i|u|s|p|br|em|strong|del|small|big|span|div|summary|details|spoilers?|blur|hide|center"
_MARKUP = rf"</?(?:{_TAGS}) ?/?>|\[/?(?:{_TAGS})(?:\]|=)|~~|\|\||>!|!<|_"


def in_latin(text: str) -> str:
    """Letter for letter, so that offsets hold."""
    if text.isascii():
        return text
    return _BESIDE_LATIN.sub(lambda run: run[0].translate(_FROM_LOOKALIKE), text.translate(_FROM_DECORATED))


def see_through(tokenizer: Tokenizer) -> None:
    """The tokenizer's offsets still point into the text as it was written."""
    tokenizer.normalizer = normalizers.Sequence(
        [
            normalizers.Replace(Regex("[\ufdfa\ufdfb]"), " "),  # Each would unfold into a whole phrase.
            normalizers.NFKC(),
            normalizers.Replace(Regex("[’‘`]"), "'"),
            normalizers.Lowercase(),
            normalizers.Replace(Regex(r"[\p{Cf}\p{Mn}]"), ""),  # Unseen characters and loose marks.
            normalizers.Replace(Regex(_MARKUP), " "),
            normalizers.Replace(Regex(r"([a-z])\K\1+(?=\1)"), ""),  # "gooooodbye" keeps two.
            tokenizer.normalizer,
        ]
    )
    # WordPiece gives up on a whole word if one character is unknown to it, as in "die😭".
    emoji = pre_tokenizers.Split(Regex(r"[\p{So}\x{1f000}-\x{1faff}]+"), "isolated")
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence([emoji, tokenizer.pre_tokenizer])
