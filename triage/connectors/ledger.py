"""Files that must outlive a restored database: who was erased, and how far the audit log reached."""

import os
import re
from datetime import UTC, datetime
from pathlib import Path

from django.conf import settings

_ERASURE = re.compile(r"^([0-9a-f]{40}) (\S+\+00:00)$", re.MULTILINE)


def _file(name: str) -> Path:
    return settings.HOME.ledger / name


def _write(path: Path, mode: str, text: str) -> None:
    with path.open(mode) as file:
        file.write(text)
        file.flush()
        os.fsync(file.fileno())


def add_erasure(key: str, at: datetime, *more_keys: str) -> None:
    """Linked accounts go in one write, so that a crash cannot leave one of them out."""
    # The line break comes first, so that a line torn by a crash cannot spoil the next.
    lines = (f"\n{each} {at.astimezone(UTC).isoformat()}" for each in (key, *more_keys))
    _write(_file("erasures"), "a", "".join(lines))


def erasures() -> dict[str, datetime]:
    """Each erased member's keyed hash, with the time of their latest withdrawal."""
    path = _file("erasures")
    lines = _ERASURE.findall(path.read_text()) if path.exists() else []
    return dict(sorted((key, datetime.fromisoformat(at)) for key, at in lines))


def keep_audit_head(head: str) -> None:
    draft = _file("audit-head.draft")
    _write(draft, "w", head)
    draft.replace(_file("audit-head"))


def audit_head() -> str | None:
    path = _file("audit-head")
    return path.read_text() if path.exists() else None
