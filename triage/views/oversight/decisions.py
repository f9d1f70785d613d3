from typing import Any

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_GET, require_http_methods

from triage.actions import reviews as actions
from triage.errors import Refused
from triage.models import Decision
from triage.models.reviews import Finding
from triage.selectors import audit_log, reviews
from triage.selectors.cases import can_be_reopened
from triage.views.access import StaffRequest, for_admins, showing_refusal
from triage.views.oversight.forms import DecisionsForm, ReasonForm, ReviewForm
from triage.views.oversight.lines import Line


@for_admins
@require_GET
def decisions(request: StaffRequest) -> HttpResponse:
    form = DecisionsForm(request.GET, request.user)
    page = form.page(reviews.listed(request.user, **form.chosen)) if form.is_valid() else None
    context = {"form": form, "page": page}
    return render(request, "oversight/decisions.html", context, status=400 if form.errors else 200)


@for_admins
@require_http_methods(["GET", "POST"])
def decision(request: StaffRequest, decision_id: int) -> HttpResponse:
    """The words come only in the reply to a reason, so no address shows them and each sight is logged."""
    user, step = request.user, request.POST.get("step")
    found = reviews.decisions_of(user).filter(pk=decision_id).first()
    if found is None:
        return _trace(request, decision_id)

    reason = ReasonForm(request.POST if step == "read" else None)
    review = ReviewForm(request.POST if step == "review" else None)
    words = None
    if step == "reopen":
        with showing_refusal(request):
            actions.reopen_disputed(decision=found, user=user)
            messages.success(request, "The case is back in the moderators' queue, with its first deadline.")
        return redirect("admin_decision", decision_id)
    try:
        if reason.is_valid():
            words = actions.read_words(decision=found, user=user, **reason.cleaned_data)
        if review.is_valid():
            actions.review(decision=found, user=user, **review.cleaned_data)
            messages.success(request, f"The decision is marked as {review.cleaned_data['finding']}.")
            return redirect("admin_decision", decision_id)
    except Refused as refusal:
        (reason if reason.is_bound else review).add_error(None, str(refusal))
    context = {"reason_form": reason, "review_form": review, **_facts(request, found, words)}
    status = 400 if reason.errors or review.errors else 200
    return render(request, "oversight/decision.html", context, status=status)


def _facts(request: StaffRequest, found: Decision, words: reviews.Seen | None) -> dict[str, Any]:
    finding = reviews.finding(found)
    return {
        "decision": found,
        "reading": words is not None,
        "seen": words or reviews.seen(found, words=False),
        "finding": finding,
        "reviews": found.reviews.select_related("by"),
        "readings": found.text_readings.select_related("by"),
        "can_reopen": finding == Finding.DISPUTED and can_be_reopened(found, request.user),
    }


def _trace(request: StaffRequest, decision_id: int) -> HttpResponse:
    trace = reviews.trace(request.user, decision_id)
    if trace is None:
        raise Http404
    line = Line(trace.entry, audit_log.names(request.user))
    return render(request, "oversight/decision_gone.html", {"line": line, "held": trace.held})
