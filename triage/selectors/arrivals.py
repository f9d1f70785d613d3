"""A period's live posts, as the staffing replay takes them. Their words go no further than this."""

from datetime import date, datetime, time

from django.db.models import QuerySet
from django.utils import timezone

from triage.models import Case, Concern, Forum, Level, Revision, Score, Why
from triage.ordering import Clock
from triage.selectors.judgements import judgements
from triage.staffing.keywords import has_keyword
from triage.staffing.orders import Arrival
from triage.staffing.replay import MOST_POSTS, check_size


def arrivals_between(forums: QuerySet[Forum], first_day: date, last_day: date) -> tuple[list[Arrival], int]:
    """Also says how many have a level from the team. The others have only the model's."""
    start = timezone.make_aware(datetime.combine(first_day, time.min))
    end = timezone.make_aware(datetime.combine(last_day, time.max))
    wordings = Revision.objects.filter(
        live=True, post__forum__in=forums, post__created_at__range=(start, end)
    )
    check_size(wordings[: MOST_POSTS + 1].count())

    concerns = Concern.objects.filter(revision__in=wordings)
    reasons = concerns.exclude(why__in=[Why.SAMPLED, Why.CLEAR]).order_by("pk")
    clocks = {row[0]: Clock._make(row[1:]) for row in reasons.values_list("revision", *Clock._fields)}
    modelled = dict(Score.objects.filter(revision__in=wordings).values_list("revision", "level"))
    judged = {
        post.revision_id: post.level
        for post in judgements(Case.objects.filter(pk__in=concerns.values("case")))
    }

    arrivals, from_team = [], 0
    rows = wordings.values_list("pk", "received_at", "post__member", "title", "text")
    for pk, at, member, title, text in rows.iterator():
        level = judged.get(pk) or modelled.get(pk, Level.NONE)
        arrivals.append(Arrival(at, member, level, has_keyword(title, text), clocks.get(pk)))
        from_team += pk in judged
    return arrivals, from_team
