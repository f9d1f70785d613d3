from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.forms import Form
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from triage.actions import clinic, reading
from triage.errors import Refused
from triage.middleware.sessions import is_background
from triage.models import Case, Event
from triage.selectors.access import cases_of
from triage.selectors.clinic import awaits_a_clinician, clinical_record
from triage.views.access import StaffRequest, for_clinicians, showing_refusal
from triage.views.forms import CareForm, ConclusionForm, HandOverForm, NoteForm


@for_clinicians
@require_GET
def cases(request: StaffRequest) -> HttpResponse:
    template = "clinic/_rows.html" if is_background(request) else "clinic/list.html"
    return render(request, template, {"lists": reading.read_clinic_list(user=request.user)})


@for_clinicians
@require_http_methods(["GET", "POST"])
def case(request: StaffRequest, case_id: int) -> HttpResponse:
    user, case = request.user, get_object_or_404(cases_of(request.user), pk=case_id)
    sent = request.POST.get("form")
    care = CareForm(request.POST if sent == "care" else None)
    hand_over = HandOverForm(request.POST if sent == "hand_over" else None, case, user)
    conclusion = ConclusionForm(request.POST if sent == "conclusion" else None, case)
    steps: list[tuple[Form, Callable[..., Any], str]] = [
        (care, clinic.record_care, "Recorded."),
        (hand_over, clinic.hand_over, "Your colleague is being paged."),
        (conclusion, clinic.conclude, "Saved."),
    ]
    problem = None
    for form, action, done in steps:
        if form.is_valid() and "refresh" not in request.POST:
            try:
                action(case=case, user=user, **form.cleaned_data)
            except Refused as refusal:
                problem = str(refusal)
            else:
                messages.success(request, done)
                return redirect("clinic_case", case.pk) if form is care else redirect("clinic")

    file = reading.read_case(case=case, user=user, seen=conclusion.seen)
    waiting = awaits_a_clinician(case)
    context = {
        "file": file,
        "case": file.case,
        "record": clinical_record(user, case),
        "holds": file.escalation is not None and file.escalation.clinician == user and not waiting,
        "waiting": waiting,
        "care_form": care,
        "hand_over_form": hand_over,
        "form": conclusion,
        "note_form": NoteForm(auto_id="note-%s"),
        "screen": conclusion.sign(file.screen),
        "problem": problem,
        "refreshed": "refresh" in request.POST,
        "lists": reading.read_clinic_list(user=user),
    }
    return render(request, "clinic/case.html", context, status=409 if problem else 200)


@for_clinicians
@require_POST
def take(request: StaffRequest, case_id: int) -> HttpResponse:
    case = get_object_or_404(cases_of(request.user), pk=case_id)
    with showing_refusal(request):
        clinic.take_case(case=case, user=request.user)
    return redirect("clinic_case", case.pk)


@for_clinicians
@require_GET
def summary(request: StaffRequest, case_id: int) -> HttpResponse:
    case: Case = get_object_or_404(cases_of(request.user), pk=case_id)
    file = reading.read_case(case=case, user=request.user, event=Event.SUMMARY_READ)
    context = {"file": file, "case": file.case, "record": clinical_record(request.user, case)}
    return render(request, "clinic/summary.html", context)
