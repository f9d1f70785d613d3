"""The words of an import's report, which the command and the page share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from triage.connectors.files.rows import Fault

SHOWN = 20

KEPT = {"accepted": "New posts", "revised": "Changed posts", "unchanged": "Already here"}
REASONS = {
    "no_consent": "The member has not consented, or has withdrawn",
    "deleted": "The post was deleted and erased",
    "wrong_member": "The id belongs to a post by another member",
    Fault.BROKEN_QUOTE: "A double quote is not closed, or is out of place",
    Fault.JOINED_ROWS: "Stray double quotes seem to join several rows into one",
    Fault.EXTRA_CELLS: "More cells than the header has: a text with a separator needs quotes",
    Fault.NOT_JSON: "Not a JSON object",
    Fault.TOO_DEEP: "Nested too deeply",
    Fault.BAD_ID: "The post id is missing, too long or not printable",
    Fault.BAD_MEMBER: "The member id is missing, too long or not printable",
    Fault.ROUNDED_ID: "A spreadsheet has rounded an id: export it again with ids as text",
    Fault.NO_TEXT: "The text is missing, deleted or removed",
    Fault.BAD_DATE: "The date is missing or cannot be read",
    Fault.BAD_EDIT_DATE: "The time of editing cannot be read",
    Fault.NO_AUTHOR: "The account of the author was deleted",
    Fault.NOT_THEIRS: "Shared from someone else",
    Fault.NOT_PUBLIC: "Not a public post",
}
OWNER_UNKNOWN = (
    "This archive is of one person, who is not known to consent. Lantern looks for their X account "
    "number or user name, or a Mastodon address such as name@server. If they go by another member id, "
    "give it."
)


@dataclass(frozen=True)
class Omission:
    reason: str
    count: int
    first: Sequence[int]

    @property
    def where(self) -> str:
        more = self.count - len(self.first)
        return ", ".join(map(str, self.first)) + (f" and {more:,} more" if more else "")


def kept(counts: Mapping[str, int]) -> list[tuple[str, int]]:
    left_out = sum(count for outcome, count in counts.items() if outcome not in KEPT)
    return [*((label, counts.get(outcome, 0)) for outcome, label in KEPT.items()), ("Left out", left_out)]


def omissions(counts: Mapping[str, int], first: Mapping[str, Sequence[int]]) -> list[Omission]:
    return [Omission(REASONS[r], counts[r], first[r][:SHOWN]) for r in REASONS if counts.get(r)]


def owner_is_unknown(counts: Mapping[str, int], of_one_person: bool) -> bool:
    return of_one_person and bool(counts.get("no_consent"))


def csv_header(unit: str) -> str:
    return f"{unit},reason\r\n"


def csv_rows(reason: str, numbers: Sequence[int]) -> str:
    return "".join(f'{number},"{REASONS[reason]}"\r\n' for number in numbers)
