import sys
from argparse import ArgumentParser
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

from triage.actions import imports
from triage.connectors.files import consent_list, posts
from triage.connectors.files.rows import FIELDS
from triage.errors import Refused
from triage.management.base import LanternCommand
from triage.management.files import add_file_arguments, asking_for_options, file_options
from triage.selectors.access import forum_named
from triage.text import import_reports as reports


class Command(LanternCommand):
    help = "Imports posts from CSV, TSV, xlsx, JSON Lines, an X archive, a Reddit dump or a Mastodon outbox."
    # They import every view, which takes longer than most imports do.
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("file", type=Path)
        add("--source", required=True, metavar="NAME", help="The forum that the posts belong to.")
        add("--consent", type=Path, metavar="FILE", help="Consenting members, one id a line.")
        add("--dry-run", action="store_true", help="Report what would happen, and store nothing.")
        add(
            "--report",
            type=Path,
            metavar="FILE",
            help="Write every row that was left out to this new CSV file.",
        )
        add_file_arguments(parser, FIELDS)
        add("--member", default="", metavar="ID", help="Whose X archive or Mastodon outbox it is.")

    def handle(self, file: Path, source: str, consent: Path | None, dry_run: bool, **given: Any) -> None:
        forum = forum_named(source)
        if consent:
            # Before the long pass over the posts, and before the report is made.
            consent_list.check(consent)
        checked = self._check(file, given)
        counts: Counter[str] = Counter()
        first: dict[str, list[int]] = defaultdict(list)
        granted = 0

        with _new_report(given["report"], checked.source.unit) as report:

            def note(step: imports.Step) -> None:
                nonlocal granted
                granted += step.granted
                counts.update(step.counts)
                for reason, numbers in step.left_out.items():
                    first[reason] += numbers[: reports.SHOWN - len(first[reason])]
                    if report:
                        report.write(reports.csv_rows(reason, numbers))
                self._progress(f"Read {counts.total():,} of {checked.rows:,} rows")

            imports.import_file(forum=forum, file=checked, consenting=consent, note=note, dry_run=dry_run)
        self._progress("")
        self._print(checked, counts, first, granted)
        if dry_run:
            self.stdout.write("This was a dry run: nothing was stored.")

    def _check(self, file: Path, given: dict[str, Any]) -> posts.CheckedFile:
        options = file_options(given, FIELDS)
        try:
            with asking_for_options():
                return posts.check(file, options, lambda rows: self._progress(f"Checked {rows:,} rows"))
        finally:
            self._progress("")

    def _progress(self, text: str) -> None:
        if self.stderr.isatty():
            print(f"\r\x1b[K{text}", end="", file=sys.stderr, flush=True)

    def _print(
        self, file: posts.CheckedFile, counts: Counter[str], first: dict[str, list[int]], granted: int
    ) -> None:
        source, say = file.source, self.stdout.write
        say(f"{source.format}, rows: {file.rows:,}")
        if renamed := [f"{field}={name!a}" for field, name in source.columns.items() if field != name]:
            say(f"Columns: {', '.join(renamed)}")
        for label, count in [("Newly consenting members", granted), *reports.kept(counts)]:
            say(f"{label}: {count:,}")
        for omission in reports.omissions(counts, first):
            say(f"  {omission.reason}: {source.unit} {omission.where}")
        if reports.owner_is_unknown(counts, source.owner is not None):
            say(f"{reports.OWNER_UNKNOWN} The option is --member.")


@contextmanager
def _new_report(path: Path | None, unit: str) -> Iterator[TextIO | None]:
    if path is None:
        yield None
        return
    try:
        report = path.open("x", encoding="utf-8", newline="")
    except OSError as error:
        raise Refused(f"The report cannot be written to {path}: {error.strerror}.") from None
    with report:
        report.write(reports.csv_header(unit))
        yield report
