"""What only the user can say about a file, and how Lantern asks for it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from triage.connectors.files.rows import FIELDS, LABELLED_FIELDS, LABELLED_REQUIRED, REQUIRED
from triage.errors import Refused

COLUMN = "column_"
"""With a field's name after it, the option that names the field's column."""


@dataclass(frozen=True)
class Options:
    columns: Mapping[str, str] = field(default_factory=dict)
    """From a field to its column. An empty name leaves the field out."""
    ask_columns: bool = False
    date_order: str = ""
    time_zone: str = ""
    encoding: str = ""
    sheet: str = ""
    member: str = ""
    labelled: bool = False
    """A file to replay. Each post has its true level, and needs no ids."""

    @property
    def fields(self) -> tuple[str, ...]:
        return LABELLED_FIELDS if self.labelled else FIELDS

    @property
    def required(self) -> tuple[str, ...]:
        return LABELLED_REQUIRED if self.labelled else REQUIRED

    @classmethod
    def from_answers(cls, answers: Mapping[str, str]) -> "Options":
        columns = {key.removeprefix(COLUMN): name for key, name in answers.items() if key.startswith(COLUMN)}
        others: dict[str, Any] = {
            key: answer for key, answer in answers.items() if not key.startswith(COLUMN)
        }
        asked = bool(others.pop("ask_columns", ""))
        return cls(columns, asked and not columns, **others)


@dataclass(frozen=True)
class Question:
    option: str
    label: str
    reason: str = ""
    """Why it must be answered. Without one, the question only offers a choice."""
    choices: Sequence[tuple[str, str]] = ()
    initial: str = ""


class Unsettled(Refused):
    """The file can be read in more than one way."""

    def __init__(self, *questions: Question) -> None:
        super().__init__(" ".join(question.reason for question in questions if question.reason))
        self.questions = questions
