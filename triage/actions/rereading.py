"""A newly live model reads the undecided posts of open cases. It can raise a case, and never lower one."""

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from classifiers import contract
from triage import ordering
from triage.actions import concerns, derived, scoring
from triage.actions.locks import lock_members
from triage.models import Case, Concern, Reading, Revision, State, Why
from triage.models.registry import Rereading

CASES_AT_ONCE = 500


def due() -> Rereading | None:
    return Rereading.objects.filter(due_at__lte=timezone.now()).first()


def reread_some(rereading: Rereading, scorer: contract.Scorer) -> None:
    # If the model changes again meanwhile, that starts afresh, and this must not move it on.
    unchanged = Rereading.objects.filter(pk=rereading.pk, due_at=rereading.due_at)
    cases = Case.objects.open().filter(member__gt=rereading.after_member).order_by("member")
    if not (members := list(cases.values_list("member", flat=True)[:CASES_AT_ONCE])):
        unchanged.delete()
        return
    undecided = _undecided().filter(case__member__in=members, score__language=rereading.language)
    revisions = Revision.objects.filter(
        pk__in=undecided.values("revision"), live=True, reading=Reading.SCORED
    )
    batch = list(revisions.select_related("post"))
    findings = ordering.findings_of(
        {revision.pk: (revision.title, revision.text) for revision in batch}, scorer
    )
    if unchanged.exists():
        for revision in batch:
            _raise(revision, findings[revision.pk])
        unchanged.update(after_member=members[-1])


def _undecided() -> QuerySet[Concern]:
    return Concern.objects.filter(settled_by=None).exclude(case__state=State.CLOSED)


@transaction.atomic
def _raise(revision: Revision, findings: ordering.Findings) -> None:
    """The score is kept only if it raises: pages show a post's latest, which must not read calmer."""
    why, sureness = ordering.why_it_matters(findings) or (None, 0)
    if not (findings.own and why) or why == Why.NOT_SCORED:
        return
    for member in lock_members(pk=revision.post.member_id, held_until=None):
        reasons = _undecided().filter(revision=revision).values_list("why", flat=True)
        uncut = Revision.objects.filter(pk=revision.pk, text=revision.text)
        if (
            Why.values.index(why) < min(map(Why.values.index, reasons), default=0)
            and uncut.exclude(scores__model=findings.own.model).exists()
        ):
            score = scoring.score_of(revision, findings.own, findings.quoted)
            score.save()
            derived.digest_again([revision])
            # The clock starts now, or a change of model would make every raised case overdue at once.
            concerns.add_concern(
                member,
                why,
                since=timezone.now(),
                level=score.level,
                revision=revision,
                score=score,
                sureness=sureness,
            )
