"""Readings of members' words. Each is audited in the transaction that fetches them."""

from collections.abc import Iterable, Sequence
from datetime import timedelta
from typing import Any

from django.core.paginator import Page, Paginator
from django.db import transaction
from django.utils import timezone

from triage.actions import audit, concerns
from triage.actions.locks import lock_case
from triage.errors import Gone
from triage.models import AuditEntry, Case, Event, Member, User
from triage.models.images import Image
from triage.selectors import audit_log, clinic, histories, images, member_page, posts, queue
from triage.selectors.cases import CaseFile, Screen, case_file
from triage.selectors.links import accounts_of

# The queue refreshes itself every few seconds, and a line that stays on screen is one reading.
ONE_READING = timedelta(hours=1)
SURFACE_AT_ONCE = 50


def read_queue(*, user: User, filters: queue.Filters, start: queue.Start = queue.TOP) -> queue.QueuePage:
    concerns.surface_waiting_posts(SURFACE_AT_ONCE)
    with transaction.atomic():
        page = queue.queue_page(user, filters, start)
        _record_excerpts(user, page.rows)
        return page


@transaction.atomic
def read_clinic_list(*, user: User) -> clinic.ClinicList:
    found = clinic.clinic_list(user)
    _record_excerpts(user, found.rows)
    return found


def _record_excerpts(user: User, rows: Sequence[queue.Row]) -> None:
    cases = [row.case for row in rows if row.excerpt]
    since = timezone.now() - ONE_READING
    logged = set(audit_log.excerpts_read(user, cases=[case.pk for case in cases], since=since))
    AuditEntry.objects.bulk_create(
        audit.entry(Event.EXCERPT_READ, actor=user, case=case, revision=case.lead_id)
        for case in cases
        if case.lead_id not in logged
    )


@transaction.atomic
def read_case(
    *, case: Case, user: User, seen: Screen | None = None, event: Event = Event.CASE_READ
) -> CaseFile:
    # The lock makes the page and the version that it carries agree.
    case, now = lock_case(case), timezone.now()
    case.concerns.filter(read_at=None).update(read_at=now)
    if case.first_read_at is None:
        case.first_read_at = now
        case.save(update_fields=["first_read_at"])
    _, *linked = accounts_of(case.member, user)
    file = case_file(case, seen, linked)
    _record_history(user, {shown.linked for shown in file.short_profile if shown.linked})
    audit.record(event, actor=user, case=case, revisions=file.screen.revisions)
    return file


@transaction.atomic
def read_member(*, accounts: Sequence[Member], user: User) -> histories.MemberFile:
    _record_history(user, accounts)
    return histories.member_file(accounts)


@transaction.atomic
def read_posts(
    *, accounts: Sequence[Member], user: User, number: object
) -> tuple[Page[Any], list[posts.ShownPost]]:
    ids = posts.readable_posts(*accounts).values_list("pk", flat=True)
    page = Paginator(ids, histories.POSTS_A_PAGE).get_page(str(number))
    shown = posts.shown_of(accounts, list(page))
    _record_history(user, {accounts[0], *(each.linked for each in shown if each.linked)}, page=page.number)
    return page, shown


def _record_history(user: User, accounts: Iterable[Member], **details: Any) -> None:
    AuditEntry.objects.bulk_create(
        audit.entry(Event.HISTORY_READ, actor=user, member=account, **details) for account in accounts
    )


@transaction.atomic
def see_image(*, image: Image, user: User) -> bytes:
    jpeg = images.pixels_of(image.pk)
    if jpeg is None:
        raise Gone("This image has been erased.")
    audit.record(Event.IMAGE_SEEN, actor=user, member=image.post.member, post=image.post_id, image=image.pk)
    return jpeg


def note_own_visit(*, member: Member) -> None:
    audit.record(Event.MEMBER_PAGE_OPENED, member=member)


@transaction.atomic
def download_own_data(*, member: Member) -> dict[str, Any]:
    audit.record(Event.DATA_DOWNLOADED, member=member)
    return member_page.everything_about(member)
