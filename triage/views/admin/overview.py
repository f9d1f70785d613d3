from django.http import HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.views.decorators.http import require_GET

from triage.selectors import alerts, rota
from triage.selectors.access import forums_of
from triage.views.access import StaffRequest, for_admins

SHOWN = 20


@for_admins
@require_GET
def overview(request: StaffRequest) -> HttpResponse:
    user = request.user
    forums = list(forums_of(user))
    context = {
        "forums": forums,
        "overdue": alerts.overdue_cases(user)[:SHOWN],
        "overdue_count": alerts.overdue_cases(user).count(),
        "live": alerts.alerts_of(user).filter(ended_at=None).order_by("pk")[:SHOWN],
        "failed": alerts.failed_deliveries(user)[:SHOWN],
        "gaps": [gap for gap in rota.gaps(timezone.now()) if gap.forum in forums],
        "unreachable": rota.unreachable_staff() if user.is_site_admin else (),
        "uncovered": rota.forums_without_clinician(forums),
    }
    return render(request, "admin/overview.html", context)
