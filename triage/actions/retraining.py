"""The steps of a retraining. Postgres holds its state, so that any worker can take it up again."""

from collections import Counter
from collections.abc import Sequence

from django.db import transaction

from classifiers import contract
from triage import jobs
from triage.actions import audit, registry
from triage.actions.locks import lock_members_by_id
from triage.errors import Refused
from triage.models import AuditEntry, Event, User
from triage.models.registry import UNDER_WAY, Bundle, Language, Lesson, Progress, Retraining
from triage.selectors import lessons, shadow
from triage.selectors.lessons import Teaching
from triage.selectors.registry import Files, retraining_under_way

FEWEST_POSTS, FEWEST_CORRECTIONS, FEWEST_MEMBERS = 100, 20, 20
MAX_ATTEMPTS = 3
POSTS_AT_ONCE = 100
"""Their members' live posts wait while these are entered."""


class Interrupted(Exception):
    """The attempt is over: it was cancelled, or a post that it was learning from has gone."""


def start(*, language: Language, actor: User) -> Retraining:
    _require_enough(language, lessons.teachings(language))
    with transaction.atomic():
        registry.lock()
        if retraining_under_way():
            raise Refused("A retraining is already under way.")
        registry.require_room()
        retraining = Retraining.objects.create(language=language, started_by=actor)
        audit.record(Event.RETRAINING_STARTED, actor=actor, retraining=retraining.pk, language=language)
        jobs.wake(jobs.TRAIN)
    return retraining


def _require_enough(language: str, teachings: Sequence[Teaching]) -> None:
    corrections = sum(teaching.corrected for teaching in teachings)
    members = len({teaching.member_id for teaching in teachings})
    if len(teachings) < FEWEST_POSTS or corrections < FEWEST_CORRECTIONS or members < FEWEST_MEMBERS:
        raise Refused(
            f"There is too little to learn from in {Language(language).label}. It takes {FEWEST_POSTS} "
            f"decided posts by {FEWEST_MEMBERS} members who allow training, with {FEWEST_CORRECTIONS} "
            f"corrections among them. So far there are {len(teachings)} posts by {members} members, with "
            f"{corrections} corrections. One member in four is never counted, but kept to compare models on."
        )


@transaction.atomic
def cancel(*, retraining: Retraining, actor: User) -> None:
    if not _stop(retraining, Progress.CANCELLED):
        raise Refused("That retraining has already ended.")
    audit.record(Event.RETRAINING_CANCELLED, actor=actor, retraining=retraining.pk)


@transaction.atomic
def fail(retraining: Retraining, problem: str) -> None:
    if _stop(retraining, Progress.FAILED, problem):
        audit.record(Event.RETRAINING_FAILED, retraining=retraining.pk)


def _stop(retraining: Retraining, progress: Progress, problem: str = "") -> bool:
    registry.lock()
    under_way = Retraining.objects.filter(pk=retraining.pk, progress__in=UNDER_WAY)
    if stopped := under_way.update(progress=progress, problem=problem):
        retraining.lessons.all().delete()
    return bool(stopped)


@transaction.atomic
def begin_attempt() -> Retraining | None:
    """The caller is the only training worker at work, so a running retraining is one whose worker died."""
    registry.lock()
    if not (retraining := retraining_under_way()):
        return None
    if retraining.attempts >= MAX_ATTEMPTS:
        fail(retraining, f"It was interrupted {MAX_ATTEMPTS} times. The training worker’s log may say why.")
        return None
    retraining.lessons.all().delete()
    retraining.progress, retraining.percent = Progress.RUNNING, 0
    retraining.attempts += 1
    retraining.save()
    return retraining


def read_lessons(retraining: Retraining) -> list[tuple[Teaching, contract.Post]]:
    """Records and audits each post as it is read. Refuses if too few are left."""
    teachings = sorted(lessons.teachings(retraining.language), key=lambda teaching: teaching.member_id)
    read = []
    for at in range(0, len(teachings), POSTS_AT_ONCE):
        read += _read(retraining, teachings[at : at + POSTS_AT_ONCE])
    _require_enough(retraining.language, [teaching for teaching, _ in read])
    members = {teaching.member_id for teaching, _ in read}
    Retraining.objects.filter(pk=retraining.pk).update(posts=len(read), members=len(members))
    return read


@transaction.atomic
def _read(retraining: Retraining, teachings: Sequence[Teaching]) -> list[tuple[Teaching, contract.Post]]:
    # Under these locks a withdrawal comes either before the reading, or after its record.
    registry.lock()
    note_progress(retraining, 0)
    members = lock_members_by_id(teaching.member_id for teaching in teachings)
    posts = shadow.own_words(lessons.fit_to_learn([teaching.revision_id for teaching in teachings]))
    kept = [teaching for teaching in teachings if teaching.revision_id in posts]
    Lesson.objects.bulk_create(
        Lesson(retraining=retraining, member_id=teaching.member_id, revision_id=teaching.revision_id)
        for teaching in kept
    )
    AuditEntry.objects.bulk_create(
        audit.entry(Event.READ_FOR_TRAINING, member=members[pk], retraining=retraining.pk, posts=count)
        for pk, count in Counter(teaching.member_id for teaching in kept).items()
    )
    return [(teaching, posts[teaching.revision_id]) for teaching in kept]


def note_progress(retraining: Retraining, share: float) -> None:
    """Raises Interrupted if the attempt must end."""
    this_attempt = Retraining.objects.filter(
        pk=retraining.pk, progress=Progress.RUNNING, attempts=retraining.attempts
    )
    if not this_attempt.update(percent=int(100 * share)) or retraining.lessons.filter(revision=None).exists():
        raise Interrupted


@transaction.atomic
def finish(retraining: Retraining, files: Files) -> Bundle:
    registry.lock()
    note_progress(retraining, 1)
    Retraining.objects.filter(pk=retraining.pk).update(progress=Progress.DONE)
    made = Bundle(
        added=False, language=retraining.language, retraining=retraining, created_by=retraining.started_by
    )
    return registry.store(made, files)
