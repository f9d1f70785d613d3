"""The staffing replay of a period, for admins."""

from datetime import date, timedelta
from typing import Any

from django import forms
from django.http import HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_GET

from triage.errors import Refused
from triage.models import Forum, User
from triage.selectors.access import forums_of
from triage.selectors.arrivals import arrivals_between
from triage.staffing import report
from triage.staffing.forms import PeriodForm, TeamForm
from triage.staffing.replay import USUAL_MODERATORS, replay
from triage.views.access import StaffRequest, for_admins
from triage.views.oversight.charts import Chart


class ReplayForm(TeamForm, PeriodForm):
    forum: forms.Field = forms.ModelChoiceField(None, required=False, empty_label="All your forums")

    def __init__(self, request: StaffRequest) -> None:
        today = timezone.localdate()
        initial = {"first_day": today - timedelta(days=6), "last_day": today}
        initial_team = {"moderators": USUAL_MODERATORS, "minutes": 2}
        super().__init__(request.GET or None, initial=initial | initial_team, label_suffix="")
        self.fields["forum"].queryset = forums_of(request.user)  # type: ignore[attr-defined]


@for_admins
@require_GET
def staffing(request: StaffRequest) -> HttpResponse:
    form = ReplayForm(request)
    context: dict[str, Any] = {"form": form}
    if form.is_valid():
        try:
            context |= _replayed(request.user, **form.cleaned_data)
        except Refused as refusal:
            context["refusal"] = str(refusal)
    return render(request, "staffing/replay.html", context, status=400 if form.errors else 200)


def _replayed(
    user: User, *, forum: Forum | None, first_day: date, last_day: date, **team: Any
) -> dict[str, Any]:
    forums = forums_of(user).filter(pk=forum.pk) if forum else forums_of(user)
    arrivals, from_team = arrivals_between(forums, first_day, last_day)
    result = replay(arrivals, **team)
    return {
        "result": result,
        "team": report.team(result),
        "posts": len(arrivals),
        "from_team": from_team,
        "rows": report.rows(result),
        "chart": Chart("waits", "groups", "Level", "Minutes", *report.ninetieth_minutes(result)),
    }
