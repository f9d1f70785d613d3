"""Works through a forum's errands, most urgent first."""

from collections.abc import Callable
from datetime import timedelta

from django.db.models import F
from django.utils import timezone

from triage.actions.discourse import group, polling, posts
from triage.actions.discourse.errands import GoOn, api_of
from triage.connectors.discourse.api import Api
from triage.connectors.web import Busy, Unavailable
from triage.models.connections import Discourse, Errand, Kind, Urgency
from triage.selectors.connections import due_errands

STEPS: dict[str, Callable[[Discourse, Api, Errand], GoOn | None]] = {
    Kind.NEWEST: polling.read_newest,
    Kind.GAP: polling.close_gap,
    Kind.PAST_WEEK: polling.read_again,
    Kind.EVERYTHING: polling.read_again,
    Kind.HISTORY: polling.list_history,
    Kind.POST: posts.check_post,
    Kind.PLACE: posts.fetch_place,
    Kind.TOPIC: posts.check_topic,
    Kind.CATEGORIES: posts.read_categories,
    Kind.JOINS: group.read_joins,
    Kind.ROSTER: group.read_roster,
    Kind.MEMBER: group.check_member,
}
# How long each routine rests once it is done. The first two end just before a sweep.
ROUTINES: dict[str, tuple[timedelta, Urgency]] = {
    Kind.NEWEST: (timedelta(seconds=15), Urgency.LIVE),
    Kind.JOINS: (timedelta(seconds=55), Urgency.LIVE),
    Kind.CATEGORIES: (timedelta(minutes=2), Urgency.LIVE),
    Kind.ROSTER: (timedelta(minutes=5), Urgency.RECENT),
    Kind.PAST_WEEK: (timedelta(minutes=10), Urgency.RECENT),
    Kind.EVERYTHING: (timedelta(days=1), Urgency.BACKGROUND),
}
FIRST_RETRY = timedelta(seconds=10)
LONGEST_RETRY: dict[int, timedelta] = {
    Urgency.LIVE: timedelta(seconds=55),
    Urgency.RECENT: timedelta(minutes=5),
    Urgency.BACKGROUND: timedelta(hours=1),
}
FAILURES_IN_A_ROUND = 3


def run_round(forum_id: int) -> bool:
    """False if it stopped with errands due, because the forum is failing or its rate limit is reached."""
    failures = 0
    while (
        errand := due_errands()
        .filter(discourse=forum_id)
        .select_related("discourse__forum", "member")
        .first()
    ):
        try:
            _run(errand)
        except Busy:
            return False
        except Unavailable as error:
            Discourse.objects.filter(pk=forum_id).update(problem=str(error))
            _put_off(errand)
            if (failures := failures + 1) == FAILURES_IN_A_ROUND:
                return False
        except Exception:
            _put_off(errand)
            raise
    if not Errand.objects.filter(discourse=forum_id, failures__gt=0).exists():
        Discourse.objects.filter(pk=forum_id).exclude(problem="").update(problem="")
    return True


def _run(errand: Errand) -> None:
    site, row = errand.discourse, Errand.objects.filter(pk=errand.pk)
    more = STEPS[errand.kind](site, api_of(site, Urgency(errand.urgency)), errand)
    # One that was asked for again meanwhile stays due: the answer may be older than the question.
    answered = row.filter(asked=errand.asked)
    if more:
        urgency = more.urgency or F("urgency")
        row.update(position=more.position, urgency=urgency, failures=0, due_at=timezone.now())
    elif errand.kind in ROUTINES:
        rest, usual_urgency = ROUTINES[errand.kind]
        row.update(position=0, failures=0)
        answered.update(due_at=timezone.now() + rest, urgency=usual_urgency)
    else:
        answered.delete()


def _put_off(errand: Errand) -> None:
    wait = min(FIRST_RETRY * 2 ** min(errand.failures, 10), LONGEST_RETRY[errand.urgency])
    Errand.objects.filter(pk=errand.pk).update(failures=F("failures") + 1, due_at=timezone.now() + wait)
