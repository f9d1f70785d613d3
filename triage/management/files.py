"""What the commands that read a file of posts share: their options, and how they ask for a missing one."""

from argparse import ArgumentParser
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from triage.connectors.files import dates
from triage.connectors.files.options import COLUMN, Options, Question, Unsettled
from triage.errors import Refused

_EXAMPLES = {"time_zone": "UTC, or a name like Europe/London", "member": "ID"}
_SETTINGS = ("date_order", "time_zone", "encoding", "sheet", "member")


def add_file_arguments(parser: ArgumentParser, fields: Sequence[str]) -> None:
    add = parser.add_argument
    add("--column", action="append", default=[], metavar="FIELD=NAME", help=f"Fields: {', '.join(fields)}.")
    add("--date-order", choices=list(dates.ORDERS), default="", help="For dates such as 03/04/2026.")
    add("--time-zone", default="", metavar="ZONE", help="For times without one, such as Europe/London.")
    add("--encoding", default="", help="If the file is not Unicode, such as cp1252.")
    add("--sheet", default="", metavar="NAME", help="If a workbook has several.")


def file_options(given: Mapping[str, Any], fields: Sequence[str]) -> Options:
    columns = dict(_column(mapping, fields) for mapping in given["column"])
    return Options(columns, **{name: given[name] for name in _SETTINGS if name in given})


@contextmanager
def asking_for_options() -> Iterator[None]:
    try:
        yield
    except Unsettled as unsettled:
        advice = [_advice(question) for question in unsettled.questions if question.reason]
        raise Refused("\n".join([*advice, "Nothing was stored."])) from None


def _column(mapping: str, fields: Sequence[str]) -> tuple[str, str]:
    field, equals, name = mapping.partition("=")
    if not equals or field not in fields:
        raise Refused(f"--column takes FIELD=NAME, where FIELD is one of {', '.join(fields)}.")
    return field, name.strip()


def _advice(question: Question) -> str:
    choices = ", ".join(value for value, _ in question.choices)
    if question.option.startswith(COLUMN):
        option = f"--column {question.option.removeprefix(COLUMN)}=NAME"
    else:
        option = f"--{question.option.replace('_', '-')} {_EXAMPLES.get(question.option, '')}".strip()
    return _shown(f"{question.reason} Give {option}{f' (one of: {choices})' if choices else ''}.")


def _shown(text: str) -> str:
    """A file's own words must not steer the terminal."""
    return "".join(character if character.isprintable() else " " for character in text)
