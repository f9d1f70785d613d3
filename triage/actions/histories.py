"""Keeps each member's digests and history signal up to date, reading each post once.

A model runs with no lock held. What it made is kept only if, under the lock, its posts are still there.
"""

import logging
from collections.abc import Sequence
from typing import Any

from django.db import connection, transaction
from django.db.models import Max
from django.utils import timezone

from classifiers import contract
from triage.actions import derived, scoring, signals
from triage.actions.locks import lock_members
from triage.models import Level, Member, Post, Revision
from triage.models.histories import Digest, Digested, Due, Signal, Sweep
from triage.periods import day_of
from triage.selectors import posts

log = logging.getLogger(__name__)

BATCH_POSTS = 200
MEMBERS_AT_ONCE = 100
_CALM = {level.value: float(level == Level.NONE) for level in Level}
CANARY = contract.MemberPost(
    scoring.CANARY.text,
    result=contract.Result("", "", "en", contract.Level.NONE, _CALM, 0, contract.About.NO, 0, 0),
)
_ALL_DUE = """
INSERT INTO triage_due (member_id, post, pressing)
SELECT member_id, id, false FROM triage_post WHERE member_id = %s
"""


def start_sweep(model: contract.MemberModel) -> None:
    """A model that is new to the database, as after an upgrade, goes over every member once."""
    if not Sweep.objects.filter(model=model.name).exists():
        with transaction.atomic():
            Sweep.objects.all().delete()
            last = Member.objects.aggregate(last=Max("pk", default=0))["last"]
            Sweep.objects.create(model=model.name, before=last + 1)


def update_next(model: contract.MemberModel) -> bool:
    """Does one batch for one member, live posts and open pages first. False if there was nothing to do."""
    member_id = Due.objects.order_by("-pressing", "pk").values_list("member", flat=True).first()
    if member_id is None:
        return _find_aged() or _sweep_on()
    begun = Digested.objects.select_related("member").filter(member=member_id, model=model.name).first()
    if member := begun.member if begun else _begin(member_id, model):
        due: dict[int, Any] = dict(
            Due.objects.filter(member=member).exclude(post=None).values_list("pk", "post")[:BATCH_POSTS]
        )
        if due:
            _digest(member, due, model)
        if len(due) < BATCH_POSTS:
            signals.update(member, model)
    return True


def _find_aged() -> bool:
    aged = Signal.objects.filter(ages_at__lte=timezone.now()).order_by("ages_at")
    members = set(aged.values_list("member", flat=True)[:MEMBERS_AT_ONCE])
    derived.go_over(members)
    return bool(members)


@transaction.atomic
def _sweep_on() -> bool:
    sweep = Sweep.objects.filter(before__gt=0).first()
    if sweep is None:
        return False
    members = Member.objects.filter(pk__lt=sweep.before).order_by("-pk")
    ids = list(members.values_list("pk", flat=True)[:MEMBERS_AT_ONCE])
    derived.go_over(ids)
    sweep.before = min(ids, default=0)
    sweep.save()
    return True


@transaction.atomic
def _begin(member_id: int, model: contract.MemberModel) -> Member | None:
    """Starts afresh with a member whom this model has not met. None for one who has withdrawn."""
    member = next(iter(lock_members(pk=member_id, held_until=None)), None)
    if member is None:
        Due.objects.filter(member=member_id).delete()
    else:
        derived.forget(member)
        Digested.objects.create(member=member, model=model.name)
        due = Due.objects.filter(member=member)
        derived.go_over([member.pk], pressing=due.filter(pressing=True).exists())
        due.exclude(post=None).delete()
        with connection.cursor() as cursor:
            cursor.execute(_ALL_DUE, [member.pk])
    return member


def _digest(member: Member, due: dict[int, int], model: contract.MemberModel) -> None:
    batch = posts.shown(Post.objects.filter(pk__in=due.values(), member=member))
    scored = [each for each in batch if each.current.score]
    made = dict(zip((each.post.pk for each in scored), _read(scored, model), strict=True))
    rows = [(each.current.revision.pk, _row(each, made.get(each.post.pk))) for each in batch]
    with transaction.atomic():
        lock_members(pk=member.pk)
        if not Digested.objects.filter(member=member).exists():
            return
        kept = set(Revision.objects.filter(pk__in=dict(rows)).values_list("post", flat=True))
        digests = [row for _, row in rows if row.post_id in kept]

        replaced = Digest.objects.filter(post__in=kept)
        changed_days = {day_of(at) for at in replaced.values_list("written_at", flat=True)}
        replaced.delete()
        derived.total_again(member, changed_days)
        derived.add_to_totals(member, Digest.objects.bulk_create(digests))

        done = Due.objects.filter(pk__in=due)
        derived.go_over([member.pk], pressing=done.filter(pressing=True).exists())
        done.delete()


def _read(batch: Sequence[posts.ShownPost], model: contract.MemberModel) -> list[contract.Digest | None]:
    """A post that the model fails on goes without, and takes no other with it."""
    try:
        return [*model.digest([each.current.for_model(each.images) for each in batch])] if batch else []
    except Exception:
        if len(batch) > 1:
            return [digest for each in batch for digest in _read([each], model)]
        log.exception("The member model failed on post %s.", batch[0].post.pk)
        # A model that fails on everything raises here, and the work waits for it.
        model.digest([CANARY])
        return [None]


def _row(shown: posts.ShownPost, digest: contract.Digest | None) -> Digest:
    # As in a case, an edit can raise a post's level and never lower it.
    levels = [wording.score.level for wording in shown.wordings if wording.score]
    emotions = zip(contract.EMOTIONS, digest.emotions if digest else (), strict=False)
    marks = {
        f"level {max(levels, key=Level.values.index, default='unscored')}",
        *(f"stressor {span['category']}" for span in shown.current.stressors),
        *(f"emotion {emotion}" for emotion, shows in emotions if shows >= 0.5),
    }
    return Digest(
        post=shown.post,
        member_id=shown.post.member_id,
        written_at=shown.post.created_at,
        marks=sorted(marks),
        sums=digest.as_json() if digest else None,
    )
