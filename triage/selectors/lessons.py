"""Which of the team's judgements a model may learn from, and which it is compared on. No text."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import timedelta
from itertools import islice

from django.db.models import Max, Q, QuerySet
from django.db.models.functions import Length, Mod
from django.utils import timezone

from triage.models import Case, Member, Revision, Site
from triage.models.corrections import Correction
from triage.models.registry import Bundle, Lesson
from triage.selectors.corrections import Stressors
from triage.selectors.judgements import Judgement, judgements

MOST_LESSONS = 5000
MOST_COMPARED = 2000
LATEST_CASES = 50_000
LONGEST_LESSON = 8000
"""In characters. A step of training holds a whole post in memory."""
SAFE_FROM_RETENTION = timedelta(days=90)

# By internal id, so that a member stays on one side from one retraining to the next.
ONE_KEPT_OUT_IN = 4
ONE_CALIBRATES_IN = 5


@dataclass(frozen=True, slots=True)
class Teaching:
    revision_id: int
    member_id: int
    level: str
    """Empty if the team corrected only the stressors."""
    stressors: Stressors | None
    corrected: bool

    @property
    def calibrates(self) -> bool:
        return self.member_id % ONE_CALIBRATES_IN == 0


def learners() -> QuerySet[Member]:
    """Those who consent to training, less the share that is kept out so that models can be compared."""
    willing = Member.objects.filter(held_until=None, training_consent__isnull=False)
    return willing.alias(side=Mod("pk", ONE_KEPT_OUT_IN)).exclude(side=0)


def teachings(language: str) -> list[Teaching]:
    found = {
        j.revision_id: Teaching(
            j.revision_id, j.member_id, j.level, j.stressors, j.corrected or j.stressors is not None
        )
        for j in islice(_certain(language, Q(member__in=learners())), MOST_LESSONS)
    }
    corrections = Correction.objects.filter(
        revision__post__member__in=learners(), revision__scores__language=language
    ).order_by("-at")
    for pk, member_id, spans in corrections.values_list("pk", "revision__post__member", "stressors")[
        :MOST_LESSONS
    ]:
        found.setdefault(pk, Teaching(pk, member_id, "", spans, True))
    return [found[pk] for pk in fit_to_learn(found).order_by("pk").values_list("pk", flat=True)]


def fit_to_learn(revision_ids: Iterable[int]) -> QuerySet[Revision]:
    """Not a post that is soon to be erased, which would mark the model for retraining at once."""
    kept_for = timedelta(days=Site.get().retention_days)
    return Revision.objects.alias(length=Length("text") + Length("title")).filter(
        pk__in=revision_ids,
        length__lte=LONGEST_LESSON,
        post__member__in=learners(),
        post__deleted_at=None,
        received_at__gt=timezone.now() - kept_for + min(SAFE_FROM_RETENTION, kept_for / 2),
    )


def unlearnt_judgements(candidate: Bundle, live: Bundle | None) -> list[Judgement]:
    """The latest, on members whom neither model learnt from."""
    retrainings = [bundle.retraining_id for bundle in (candidate, live) if bundle and bundle.retraining_id]
    learnt = Lesson.objects.filter(retraining__in=retrainings, member__isnull=False).values("member")
    strangers = Q(member__held_until=None) & ~Q(member__in=learnt)
    return list(islice(_certain(candidate.language, strangers), MOST_COMPARED))


def _certain(language: str, whose: Q) -> Iterator[Judgement]:
    newest = Case.objects.aggregate(pk=Max("pk", default=0))["pk"]
    cases = Case.objects.filter(whose, pk__gt=newest - LATEST_CASES)
    return (j for j in judgements(cases) if j.certain and j.language == language)
