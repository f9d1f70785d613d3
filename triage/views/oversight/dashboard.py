from datetime import timedelta
from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_GET

from triage.models import Site
from triage.selectors.dashboard import agreement, backlog, themes, waits
from triage.selectors.dashboard.scope import PERIODS, Scope
from triage.text.labels import stressor_label, topic_label
from triage.views.access import StaffRequest, for_admins
from triage.views.oversight import miss_rate
from triage.views.oversight.charts import Chart
from triage.views.oversight.forms import DashboardForm


@for_admins
@require_GET
def dashboard(request: StaffRequest) -> HttpResponse:
    query = request.GET.copy()
    query.setdefault("period", "month")
    form = DashboardForm(query, request.user)
    context: dict[str, Any] = {"form": form}
    if form.is_valid():
        scope = Scope.of(request.user, PERIODS[form.cleaned_data["period"]], form.cleaned_data["forum"])
        context |= _speed(scope) | _over_time(scope) | _agreement(scope) | miss_rate.context(scope)
    return render(request, "oversight/dashboard.html", context, status=400 if form.errors else 200)


def _speed(scope: Scope) -> dict[str, Any]:
    reads, acknowledgements = waits.to_first_read(scope), waits.to_acknowledgement(scope)
    return {
        "now": backlog.now(scope),
        "reads": reads,
        "reads_chart": _targets_chart("reads", "Posts", reads),
        "acknowledgements": acknowledgements,
        "acknowledgements_chart": _targets_chart("acknowledgements", "Escalations", acknowledgements),
        "acknowledge_minutes": Site.get().acknowledge_minutes,
    }


def _targets_chart(name: str, unit: str, rows: list[waits.Waits]) -> Chart:
    rows = [row for row in rows if row.percent_on_target is not None]
    series = {"Missed": [row.missed for row in rows], "On target": [row.on_target for row in rows]}
    return Chart(name, "bars", "Level", unit, [row.label for row in rows], series)


def _over_time(scope: Scope) -> dict[str, Any]:
    starts, unit = [timezone.localtime(start) for start in scope.starts], scope.period.unit
    hourly = scope.period.step < timedelta(days=1)
    steps = [f"{start:%H:%M}" if hourly else f"{start.day} {start:%b}" for start in starts]
    hours = [f"{hour:02}:00" for hour in range(24)]
    stressors = {stressor_label(name): counts for name, counts in themes.stressors(scope).items()}
    topics = {topic_label(name): counts for name, counts in themes.topics(scope).items()}
    return {
        "backlog_chart": Chart("backlog", "lines", unit, "Waiting", steps, backlog.over_time(scope)),
        "hours_chart": Chart("hours", "columns", "Hour from", "Posts", hours, themes.by_hour(scope)),
        "stressors_chart": Chart("stressors", "strips", unit, "Posts", steps, stressors),
        "topics_chart": Chart("topics", "strips", unit, "Posts", steps, topics),
        "zone": timezone.get_current_timezone_name(),
    }


def _agreement(scope: Scope) -> dict[str, Any]:
    rows = agreement.with_the_model(scope)
    series = {
        "Raised": [row.raised for row in rows],
        "Left as it was": [row.kept for row in rows],
        "Lowered": [row.lowered for row in rows],
    }
    labels = [str(row.level.label) for row in rows]
    return {
        "agreement": rows,
        "agreement_chart": Chart("agreement", "bars", "Level", "Cases", labels, series),
    }
