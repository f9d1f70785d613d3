"""Pages in the sense of paging: where the link in an alert leads."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_GET, require_http_methods

from triage.actions import clinic
from triage.selectors.access import cases_of
from triage.selectors.alerts import alerts_of
from triage.views.access import StaffRequest, for_staff, showing_refusal


@for_staff
@require_GET
def pages(request: StaffRequest) -> HttpResponse:
    alerts = alerts_of(request.user).order_by("-pk")
    context = {"live": alerts.filter(ended_at=None)[:200], "ended": alerts.exclude(ended_at=None)[:30]}
    return render(request, "pages/list.html", context)


@for_staff
@require_http_methods(["GET", "POST"])
def page(request: StaffRequest, alert_id: int) -> HttpResponse:
    """Opening the link acknowledges nothing: mail scanners open links too."""
    user, alert = request.user, get_object_or_404(alerts_of(request.user), pk=alert_id)
    readable = alert.case_id and not user.is_admin and cases_of(user).filter(pk=alert.case_id).exists()
    if request.method == "POST":
        with showing_refusal(request):
            clinic.acknowledge(alert=alert, user=user)
        return redirect("case", alert.case_id) if readable else redirect("page", alert.pk)
    deliveries = (
        alert.deliveries.select_related("user", "channel").defer("channel__url").order_by("-pk")[:100]
    )
    return render(
        request, "pages/page.html", {"alert": alert, "readable": readable, "deliveries": deliveries}
    )
