"""What every page shows around its content, and whether Lantern is well."""

from typing import Any

from django.conf import settings
from django.db import DatabaseError, InterfaceError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils.functional import SimpleLazyObject
from django.views.decorators.http import require_GET, require_safe

from triage.models import User
from triage.selectors import alerts, drift, health, queue, registry, rota
from triage.views.access import StaffRequest, for_staff

PAGES_SHOWN = 3


def context(request: HttpRequest) -> dict[str, Any]:
    return {"demo": settings.DEMO, "status": SimpleLazyObject(lambda: _status(request.user))}


def _status(user: Any) -> dict[str, Any]:
    status: dict[str, Any] = {"health": health.check()}
    if isinstance(user, User):
        pages = alerts.first_waiting_for(user, PAGES_SHOWN + 1)
        status |= {"pages": pages[:PAGES_SHOWN], "more_pages": len(pages) > PAGES_SHOWN}
        if user.is_admin:
            status |= {
                "drift": drift.has_new_warning(user),
                "no_channel": not rota.has_a_channel(),
                "outdated_model": registry.a_live_model_is_outdated(),
                "failed": alerts.failed_deliveries(user).exists(),
                "unwell_workers": health.unwell_workers() if user.is_site_admin else (),
            }
        else:
            status["severe"] = queue.severe_marks(user)
    return status


@for_staff
def home(request: StaffRequest) -> HttpResponse:
    user = request.user
    return redirect("admin_overview" if user.is_admin else "clinic" if user.is_clinician else "queue")


@for_staff
@require_GET
def banners(request: StaffRequest) -> HttpResponse:
    return render(request, "_status.html")


@require_safe
def healthz(request: HttpRequest) -> JsonResponse:
    try:
        found = health.check()
        parts = {"database": True, "scoring": found.scoring, "timers": found.timers}
    except (DatabaseError, InterfaceError):
        parts = {"database": False, "scoring": False, "timers": False}
    return JsonResponse(parts, status=200 if all(parts.values()) else 503)
