"""The audit log as CSV."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from datetime import UTC

from triage.models import AuditEntry
from triage.selectors.audit_log import Names
from triage.views.oversight.lines import Line

COLUMNS = (
    "Row", "Time (UTC)", "Event", "Person", "Person number", "Role", "Forum",
    "Member number", "Case number", "Details", "Position", "Seal",
)  # fmt: skip
# A spreadsheet set to another separator starts a new cell in the middle of ours, so those places count too.
_FORMULA = re.compile(r'(^|[;,\t\r\n])(?=[ "]*[=+\-@＝＋－＠]|(?<![\s\S])\s)')


def as_text(cell: str) -> str:
    return _FORMULA.sub(r"\1'", cell)


def chunks(batches: Iterable[list[AuditEntry]], names: Names) -> Iterator[str]:
    # Excel reads a file as UTF-8 only if it starts with the byte order mark.
    yield "\ufeff" + _csv([COLUMNS])
    for batch in batches:
        yield _csv(_cells(Line(entry, names)) for entry in batch)


def _cells(line: Line) -> tuple[object, ...]:
    entry = line.entry
    return (
        entry.pk,
        entry.at.astimezone(UTC).isoformat(timespec="microseconds"),
        line.event,
        as_text(line.who),
        entry.actor_id,
        entry.actor_role,
        as_text(line.forum),
        entry.member_id,
        entry.case_id,
        as_text(line.details),
        entry.position,
        entry.seal,
    )


def _csv(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()
