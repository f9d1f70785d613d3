"""Takes a checked file through the consent gate and intake, in short transactions."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from django.db import connection, transaction

from triage.actions import audit, consent, intake, post_tables
from triage.actions.rehearsal import Rehearsal
from triage.connectors.files import consent_list
from triage.connectors.files.posts import CheckedFile, as_id
from triage.connectors.files.rows import Fault
from triage.incoming import IncomingPost
from triage.models import Event, Forum, Member, Tombstone, User
from triage.text.import_reports import KEPT

# A batch holds its members' locks, which their live posts and open cases wait for.
BATCH_ROWS = 2000
BATCH_CHARACTERS = 2_000_000
CONSENT_CHUNK = 500

Batch = list[tuple[int, IncomingPost | Fault]]


@dataclass
class Step:
    """What one transaction did."""

    granted: int = 0
    outcomes: dict[str, list[int]] = field(default_factory=dict)
    """The numbers of the rows that had each outcome."""

    @property
    def counts(self) -> dict[str, int]:
        return {outcome: len(numbers) for outcome, numbers in self.outcomes.items()}

    @property
    def left_out(self) -> dict[str, list[int]]:
        return {outcome: numbers for outcome, numbers in self.outcomes.items() if outcome not in KEPT}


def import_file(
    *,
    forum: Forum,
    file: CheckedFile,
    consenting: Path | None,
    note: Callable[[Step], None],
    dry_run: bool = False,
    skip: int = 0,
    actor: User | None = None,
) -> None:
    """Passes over `skip` rows. `note` is called inside each transaction, so what it saves stays true."""
    if consenting:
        consent_list.check(consenting)
    with Rehearsal(forum) if dry_run else nullcontext() as rehearsal:
        listed = consent_list.member_ids(consenting) if consenting else iter(())
        while chunk := list(islice(listed, CONSENT_CHUNK)):
            with transaction.atomic():
                if rehearsal:
                    note(Step(granted=rehearsal.grant(chunk)))
                else:
                    note(Step(granted=consent.grant_from_file(forum=forum, member_ids=chunk, actor=actor)))

        for batch in _batches(islice(file.posts(_owner(forum, file, consenting)), skip, None)):
            posts = [post for _, post in batch if isinstance(post, IncomingPost)]
            with transaction.atomic():
                receipts = rehearsal.accept(posts) if rehearsal else _accept(forum, posts, len(batch), actor)
                note(_step(batch, receipts))


def _owner(forum: Forum, file: CheckedFile, consenting: Path | None) -> str:
    """For one person's archive: the id that was given, or the first of their own under which they consent."""
    if file.source.owner is None:
        return ""
    names = [name for name in map(as_id, file.source.owner) if name]
    known = {member_id for _, member_id, _ in post_tables.consenting(forum, names, (), lock=False)}
    if consenting:
        known.update(filter(names.__contains__, consent_list.member_ids(consenting)))
    # Whoever has withdrawn under one of their names must not come back under another.
    keys = {consent.member_key(forum, name): name for name in names}
    gone = Tombstone.objects.filter(key__in=keys).exclude(
        key__in=Member.objects.filter(held_until=None).values("key")
    )
    if key := gone.values_list("key", flat=True).first():
        return keys[key]
    if file.options.member:
        return as_id(file.options.member)
    return next((name for name in names if name in known), names[0] if names else "")


def _batches(rows: Iterator[tuple[int, IncomingPost | Fault]]) -> Iterator[Batch]:
    batch, size = [], 0
    for row in rows:
        batch.append(row)
        if isinstance(post := row[1], IncomingPost):
            size += len(post.text) + len(post.title)
        if len(batch) == BATCH_ROWS or size > BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _accept(
    forum: Forum, posts: Sequence[IncomingPost], rows: int, actor: User | None
) -> list[intake.Receipt]:
    with connection.cursor() as cursor:
        # A foreign key's check keeps its plan, and one that was made for a small table scans all of it.
        cursor.execute("DISCARD PLANS")
    receipts = intake.accept_posts(forum=forum, posts=posts)
    new, revised = receipts.count(intake.Receipt.ACCEPTED), receipts.count(intake.Receipt.REVISED)
    audit.record(Event.POSTS_IMPORTED, actor=actor, forum=forum, rows=rows, posts=new, revised=revised)
    return receipts


def _step(batch: Batch, receipts: Sequence[intake.Receipt]) -> Step:
    outcomes: dict[str, list[int]] = defaultdict(list)
    remaining = iter(receipts)
    for number, post in batch:
        outcomes[next(remaining) if isinstance(post, IncomingPost) else post].append(number)
    return Step(outcomes={str(outcome): numbers for outcome, numbers in outcomes.items()})
