from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.html import format_html
from django.views.decorators.http import require_http_methods, require_POST

from triage.actions import claims, decisions, reading
from triage.errors import Refused
from triage.middleware.sessions import is_idle_poll
from triage.models import Decision, State
from triage.selectors.access import cases_of
from triage.selectors.cases import can_be_reopened, open_escalation
from triage.selectors.queue import shift_load
from triage.views.access import StaffRequest, for_readers, showing_refusal
from triage.views.forms import DecisionForm, NoteForm
from triage.views.queue import go_to_next, list_context, with_filters


@for_readers
@require_http_methods(["GET", "POST"])
def case(request: StaffRequest, case_id: int) -> HttpResponse:
    case = get_object_or_404(cases_of(request.user), pk=case_id)
    if request.method == "GET" and request.user.is_clinician and open_escalation(case):
        return redirect("clinic_case", case.pk)
    form = DecisionForm(request.POST or None, case)
    problem = None
    if form.is_valid() and "refresh" not in request.POST:
        try:
            decision = decisions.decide(case=case, user=request.user, **form.cleaned_data)
        except Refused as refusal:
            problem = str(refusal)
        else:
            return _after(request, decision)

    file = reading.read_case(case=case, user=request.user, seen=form.seen)
    form.offer_posts(file.posts)
    last = file.decisions[-1] if file.decisions else None
    context = {
        "file": file,
        "case": file.case,
        "form": form,
        "screen": form.sign(file.screen),
        "problem": problem,
        "refreshed": "refresh" in request.POST,
        "note_form": NoteForm(auto_id="note-%s"),
        "reopenable": last if last and can_be_reopened(last, request.user) else None,
        "can_decide": file.case.state == State.QUEUED and file.case.claimant in (None, request.user),
    }
    return render(request, "cases/case.html", context | list_context(request), status=409 if problem else 200)


def _after(request: StaffRequest, decision: Decision) -> HttpResponse:
    link = with_filters(request, "case", decision.case_id)
    saved = format_html(
        'Saved: {}. <a href="{}">Back to that case</a>', decision.get_outcome_display().lower(), link
    )
    messages.success(request, saved)
    if "next" in request.POST and not shift_load(request.user).break_due:
        return go_to_next(request)
    return redirect(with_filters(request, "queue"))


@for_readers
@require_POST
def pulse(request: StaffRequest, case_id: int) -> HttpResponse:
    """Keeps a claim alive while its holder is at work, and says if the case has changed under them."""
    case = cases_of(request.user).filter(pk=case_id).first()
    if case and not is_idle_poll(request):
        claims.renew_claim(case=case, user=request.user)
    if case and (str(case.version), case.state) == (request.GET.get("version"), request.GET.get("state")):
        return HttpResponse(status=204)
    response = render(request, "cases/_changed.html", {"case": case})
    if case is None:
        response["HX-Retarget"] = "#case"
    return response


@for_readers
@require_POST
def claim(request: StaffRequest, case_id: int) -> HttpResponse:
    case = get_object_or_404(cases_of(request.user), pk=case_id)
    with showing_refusal(request):
        (claims.release_claim if "release" in request.POST else claims.claim_case)(
            case=case, user=request.user
        )
    return redirect(with_filters(request, "case", case.pk))


@for_readers
@require_POST
def note(request: StaffRequest, case_id: int) -> HttpResponse:
    case, form = (
        get_object_or_404(cases_of(request.user), pk=case_id),
        NoteForm(request.POST, auto_id="note-%s"),
    )
    if form.is_valid():
        decisions.add_note(case=case, user=request.user, text=form.cleaned_data["text"])
        form = NoteForm(auto_id="note-%s")
    notes = case.notes.select_related("by")
    return render(request, "cases/_notes.html", {"case": case, "notes": notes, "note_form": form})


@for_readers
@require_POST
def reopen(request: StaffRequest, decision_id: int) -> HttpResponse:
    decision = get_object_or_404(Decision.objects.filter(case__in=cases_of(request.user)), pk=decision_id)
    case = decision.case
    with showing_refusal(request):
        case = decisions.reopen(decision=decision, user=request.user)
        messages.success(request, "The case is open again.")
    return redirect("case", case.pk)
