"""Care for moderators."""

from django.db import transaction
from django.utils import timezone

from triage.actions import audit, claims
from triage.models import Case, Event, Forum, ShiftNote, User


def take_break(*, user: User) -> None:
    User.objects.filter(pk=user.pk).update(last_break_at=timezone.now())
    for case in user.claims.all():
        claims.release_claim(case=case, user=user)


def set_preferences(*, user: User, hide_text: bool, break_after: int) -> None:
    User.objects.filter(pk=user.pk).update(hide_text=hide_text, break_after=break_after)


@transaction.atomic
def add_shift_note(*, user: User, forum: Forum, case: Case | None, text: str) -> None:
    note = ShiftNote.objects.create(by=user, forum=case.forum if case else forum, case=case, text=text)
    audit.record(Event.NOTE_ADDED, actor=user, forum=forum, case=case, shift_note=note.pk)
