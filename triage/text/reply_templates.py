"""The replies that a forum starts with, and the blanks in them."""

import re
from collections.abc import Mapping

BLANKS = ("member", "forum", "crisis_lines")
# Wider than BLANKS, so that a mistyped one is caught too.
_BLANK = re.compile(r"\{ *([^\W\d][\w -]{0,40}?) *\}")


def blanks_in(text: str) -> list[str]:
    return list(dict.fromkeys(_BLANK.findall(text)))


def fill(text: str, values: Mapping[str, str]) -> str:
    """A blank with no value stays in sight, for the writer to fill."""
    return _BLANK.sub(lambda blank: values.get(blank[1]) or blank[0], text)


def first_templates() -> list[dict[str, str]]:
    return [
        {
            "name": "Checking in",
            "title": "Checking in with you",
            "text": "Hello {member},\n\n"
            "I read your post, and it sounds as if things are hard at the moment. I’m glad you wrote. "
            "How are you doing today? You can answer here, in as few words as you like.\n\n"
            "If you would like to talk to someone, you can reach people here:\n\n{crisis_lines}\n\n"
            "A moderator at {forum}",
        },
        {
            "name": "Worried about their safety",
            "title": "I read your post and I’m thinking of you",
            "text": "Hello {member},\n\n"
            "I read your post and I’m worried about you. I’m sorry that it hurts this much. "
            "Are you thinking about suicide, and are you safe right now? You can tell me honestly.\n\n"
            "If you might act on these thoughts, or have already hurt yourself, please call your "
            "emergency number now. If you can, move away from anything you could hurt yourself with, "
            "and ask someone to be with you.\n\n"
            "We can’t always answer quickly here, so please also talk to one of these:\n\n{crisis_lines}\n\n"
            "A moderator at {forum}",
        },
        {
            "name": "They fear for someone else",
            "title": "About the person you are worried for",
            "text": "Hello {member},\n\n"
            "Thank you for telling us. It is frightening to worry about someone like this. It is all right "
            "to ask them plainly whether they are thinking about suicide, and then to listen.\n\n"
            "If they are in danger now, call your emergency number, and stay with them if that is safe "
            "for you. You can also ask for advice, or for support for yourself, here:\n\n{crisis_lines}\n\n"
            "A moderator at {forum}",
        },
        {
            "name": "Following up",
            "title": "How have you been?",
            "text": "Hello {member},\n\n"
            "I wanted to ask how things have been since you last wrote. Better, worse or the same, "
            "you are welcome here, and there is no need to answer if you would rather not.\n\n"
            "In case it helps to have these at hand:\n\n{crisis_lines}\n\n"
            "A moderator at {forum}",
        },
    ]
