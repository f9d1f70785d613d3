"""The dashboard's part on what the model gets wrong."""

from datetime import timedelta
from math import ceil, floor
from typing import Any

from django.conf.locale import LANG_INFO
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_POST

from triage.actions import drift
from triage.estimates.drift import DAYS
from triage.estimates.misses import Estimate
from triage.models import Site
from triage.models.blind_reviews import Drifting, DriftWarning
from triage.selectors import miss_rate
from triage.selectors.dashboard.scope import Scope
from triage.selectors.drift import warnings_for
from triage.views.access import StaffRequest, for_admins


def context(scope: Scope) -> dict[str, Any]:
    report = miss_rate.report(scope.forums, scope.starts[0])
    # The banner leads here, so a new warning shows whatever the filters.
    warnings = warnings_for(scope.user).exclude(noted_at__lt=timezone.now() - timedelta(days=DAYS))
    return {
        "drift": [(warning, _subject(warning)) for warning in warnings],
        "misses": {
            "since": report.since.date(),
            "whole": _line("", report.whole),
            "tables": {
                "Forum": [_line(forum.name, row) for forum, row in report.forums.items()],
                "Language": [_line(_language(code), row) for code, row in report.languages.items()],
            },
            "percent_picked": Site.get().review_percent,
        },
    }


def _line(label: str, row: miss_rate.Row) -> dict[str, Any]:
    return {
        "label": label,
        "row": row,
        "missed": row.missed and _rounded(row.missed, 100, digits=0),
        "false_alarms": row.false_alarms
        and _rounded(row.false_alarms, 1, digits=2 - (row.false_alarms.high > 1)),
    }


def _rounded(estimate: Estimate, times: int, digits: int) -> dict[str, str]:
    """The limits are rounded outwards."""
    value, low, high = (each * times * 10**digits for each in estimate)
    steps = {"value": round(value), "low": floor(low), "high": ceil(high)}
    return {name: f"{step / 10**digits:,.{digits}f}" for name, step in steps.items()}


def _language(code: str) -> str:
    return str(dict(LANG_INFO.get(code, {})).get("name", code or "Language unsure"))


def _subject(warning: DriftWarning) -> str:
    return str(dict(Drifting.choices).get(warning.measure) or f"Posts in {_language(warning.measure)}")


@for_admins
@require_POST
def note_warning(request: StaffRequest, warning_id: int) -> HttpResponse:
    drift.note_warning(
        warning=get_object_or_404(warnings_for(request.user), pk=warning_id), user=request.user
    )
    return redirect(f"{reverse('admin_dashboard')}#misses")
