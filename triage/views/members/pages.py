from collections.abc import Sequence
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_GET, require_POST

from triage.actions import derived, reading
from triage.models import Member
from triage.selectors import histories
from triage.selectors.access import members_of
from triage.selectors.images import images_of
from triage.selectors.links import accounts_of
from triage.views.access import StaffRequest, for_readers
from triage.views.members.timeline import TimelineChart


class FindForm(forms.Form):
    post = forms.IntegerField(required=False)
    before = forms.DateTimeField(required=False)


def _accounts(request: StaffRequest, member_id: int) -> list[Member]:
    member = get_object_or_404(members_of(request.user).select_related("forum"), pk=member_id)
    return accounts_of(member, request.user)


def _past(accounts: Sequence[Member]) -> dict[str, Any]:
    found = histories.past(accounts)
    if found is None:
        derived.hurry(accounts)
    chart = TimelineChart(found.timeline, accounts[0]) if found and found.timeline else None
    return {"member": accounts[0], "linked": accounts[1:], "past": found, "chart": chart}


@for_readers
@require_GET
def overview(request: StaffRequest, member_id: int) -> HttpResponse:
    accounts = _accounts(request, member_id)
    file = reading.read_member(accounts=accounts, user=request.user)
    return render(request, "members/overview.html", {"file": file, **_past(accounts)})


@for_readers
@require_GET
def past(request: StaffRequest, member_id: int) -> HttpResponse:
    """For a page that was opened before the worker had caught up. It holds none of the member's words."""
    context = _past(_accounts(request, member_id))
    return render(request, "members/_past.html", context) if context["past"] else HttpResponse(status=204)


@for_readers
@require_GET
def posts(request: StaffRequest, member_id: int) -> HttpResponse:
    accounts = _accounts(request, member_id)
    page, shown = reading.read_posts(accounts=accounts, user=request.user, number=request.GET.get("page"))
    context = {"member": accounts[0], "linked": accounts[1:], "page": page, "posts": shown}
    return render(request, "cases/history.html", context)


@for_readers
@require_GET
def find_post(request: StaffRequest, member_id: int) -> HttpResponse:
    """Leads to a post among those written before and after it."""
    accounts, form = _accounts(request, member_id), FindForm(request.GET)
    url = reverse("member_posts", args=[member_id])
    if form.is_valid() and (found := histories.place_of(accounts, **form.cleaned_data)):
        return redirect(f"{url}?page={found.page}#post-{found.post}")
    messages.info(request, "That post is no longer here.")
    return redirect(url)


@for_readers
@require_POST
def image(request: StaffRequest, image_id: int) -> HttpResponse:
    """The pixels come inside the reply, so the sharp image has no address to keep, share or prefetch."""
    image = get_object_or_404(images_of(request.user), pk=image_id)
    return render(request, "members/_sharp.html", {"jpeg": reading.see_image(image=image, user=request.user)})
