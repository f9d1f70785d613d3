"""The posts that a candidate reads in shadow."""

from dataclasses import dataclass
from datetime import timedelta

from django.db.models import Q, QuerySet
from django.utils import timezone

from classifiers import contract
from triage.models import Revision, Score
from triage.models.registry import Bundle, Standing
from triage.selectors.lessons import unlearnt_judgements
from triage.text import quotes

COMPARE_EVERY = timedelta(minutes=5)
LATEST_SCORES = 1000


@dataclass(frozen=True, slots=True)
class Part:
    """What a post counts for in a comparison."""

    recent: bool = False
    team_level: str = ""
    weight: float = 0


def due() -> QuerySet[Bundle]:
    stale = Q(compared_at=None) | Q(compared_at__lt=timezone.now() - COMPARE_EVERY)
    return Bundle.objects.filter(stale, standing=Standing.SHADOW).order_by("pk")


def wanted(candidate: Bundle, live: Bundle | None) -> dict[int, Part]:
    """By revision: the latest live posts, and the latest that the team judged and neither model learnt."""
    latest = Score.objects.filter(pk__in=Score.objects.order_by("-pk").values("pk")[:LATEST_SCORES])
    ours = latest.filter(language=candidate.language, revision__live=True, member__held_until=None)
    parts = dict.fromkeys(ours.values_list("revision", flat=True), Part(recent=True))
    for judged in unlearnt_judgements(candidate, live):
        parts[judged.revision_id] = Part(judged.revision_id in parts, judged.level, judged.weight)
    return parts


def unread(candidate: Bundle, live_version: str, parts: dict[int, Part]) -> dict[int, contract.Post]:
    done = (
        candidate.shadow_scores.values_list("revision", flat=True)
        if candidate.compared_with == live_version
        else ()
    )
    return own_words(Revision.objects.filter(pk__in=parts.keys() - set(done)))


def own_words(revisions: QuerySet[Revision]) -> dict[int, contract.Post]:
    """Without what they quote, which is someone else's to consent to. Offsets hold."""
    return {
        pk: contract.Post(str(pk), quotes.split(text)[0], title)
        for pk, title, text in revisions.values_list("pk", "title", "text")
    }
