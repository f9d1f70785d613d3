from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_GET, require_POST

from triage.actions import claims, reading
from triage.models import State
from triage.selectors.queue import Filters, latest_shift_notes, shift_load
from triage.views.access import StaffRequest, for_readers
from triage.views.queue_filters import FilterForm

TABS = [
    (State.QUEUED, "Queue"),
    (State.WATCHED, "Watch"),
    (State.ESCALATED, "Escalated"),
    (State.CLOSED, "Closed"),
]


def list_context(request: StaffRequest) -> dict[str, Any]:
    form = FilterForm(request.GET, request.user)
    page = reading.read_queue(user=request.user, filters=form.filters, start=form.start)
    return {"filter_form": form, "page": page, "tabs": TABS}


def with_filters(request: StaffRequest, name: str, *args: object) -> str:
    query = FilterForm(request.GET, request.user).query
    return reverse(name, args=args) + (f"?{query}" if query else "")


@for_readers
@require_GET
def queue(request: StaffRequest) -> HttpResponse:
    shift = {"load": shift_load(request.user), "shift_notes": latest_shift_notes(request.user)}
    return render(request, "queue/queue.html", list_context(request) | shift)


@for_readers
@require_GET
def rows(request: StaffRequest) -> HttpResponse:
    return render(request, "queue/_rows.html", list_context(request))


@for_readers
@require_POST
def next_case(request: StaffRequest) -> HttpResponse:
    return go_to_next(request)


def go_to_next(request: StaffRequest) -> HttpResponse:
    chosen = FilterForm(request.GET, request.user).filters
    filters = Filters(level=chosen.level, forum=chosen.forum, topic=chosen.topic, stressor=chosen.stressor)
    if case := claims.claim_next(user=request.user, filters=filters):
        return redirect(with_filters(request, "case", case.pk))
    messages.info(
        request, "No free case is waiting" + (" with these filters." if filters != Filters() else ".")
    )
    return redirect(with_filters(request, "queue"))
