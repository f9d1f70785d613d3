"""The reply panel on a case. Its parts load on their own, so nothing half-written is ever replaced."""

from typing import Any
from uuid import uuid4

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from triage.actions import replies
from triage.errors import Refused
from triage.models import Case
from triage.selectors.access import cases_of
from triage.selectors.replies import draft_of, replies_of, templates_for, why_not_write
from triage.views.access import StaffRequest, for_readers
from triage.views.forums.forms import ReplyForm


def _case(request: StaffRequest, case_id: int) -> Case:
    return get_object_or_404(cases_of(request.user).select_related("member", "forum"), pk=case_id)


def _sent(request: StaffRequest, case: Case) -> dict[str, Any]:
    found = replies.read_replies(case=case, user=request.user)
    return {
        "case": case,
        "replies": found,
        "under_way": any(reply.under_way for reply in found),
        "why_not": why_not_write(case, request.user),
    }


@for_readers
@require_http_methods(["GET", "POST"])
def panel(request: StaffRequest, case_id: int) -> HttpResponse:
    case, problem = _case(request, case_id), ""
    templates = templates_for(case)
    form = ReplyForm(request.POST or None)
    if form.is_valid():
        try:
            _act(request, case, form.cleaned_data, templates)
        except Refused as refusal:
            problem = str(refusal)
    if not form.errors:
        draft = draft_of(case, request.user)
        typed = {"key": draft.key, "title": draft.title, "text": draft.text} if draft else {"key": uuid4()}
        form = ReplyForm(initial=typed)
    context = {"form": form, "templates": templates, "problem": problem}
    return render(request, "replies/_panel.html", context | _sent(request, case))


def _act(request: StaffRequest, case: Case, typed: dict[str, Any], templates: list[dict[str, str]]) -> None:
    if "send" in request.POST:
        try:
            replies.send_reply(case=case, user=request.user, **typed)
        except Refused:
            replies.keep_draft(case=case, user=request.user, **_with_free_key(case, typed))
            raise
        return
    for number, template in enumerate(templates):
        if request.POST.get("template") == str(number):
            typed = typed | _started_from(template, typed, templates)
    replies.keep_draft(case=case, user=request.user, **_with_free_key(case, typed))


def _with_free_key(case: Case, typed: dict[str, Any]) -> dict[str, Any]:
    """A form in a second tab can bear the key of a reply that the first tab has sent."""
    return typed | {"key": uuid4()} if replies_of(case.member).filter(key=typed["key"]).exists() else typed


def _started_from(
    template: dict[str, str], typed: dict[str, Any], templates: list[dict[str, str]]
) -> dict[str, str]:
    """A template replaces another that is untouched, and goes below anything that was written."""
    title, text = (
        "" if any(typed[field] == other[field] for other in templates) else typed[field]
        for field in ("title", "text")
    )
    return {"title": title or template["title"][:255], "text": f"{text}\n\n{template['text']}".strip()}


@for_readers
@require_POST
def draft(request: StaffRequest, case_id: int) -> HttpResponse:
    case, form = _case(request, case_id), ReplyForm(request.POST)
    if form.is_valid():
        replies.keep_draft(case=case, user=request.user, **form.cleaned_data)
    return HttpResponse(status=204)


@for_readers
@require_GET
def sent(request: StaffRequest, case_id: int) -> HttpResponse:
    return render(request, "replies/_sent.html", _sent(request, _case(request, case_id)))


@for_readers
@require_POST
def again(request: StaffRequest, case_id: int, reply_id: int) -> HttpResponse:
    case, problem = _case(request, case_id), ""
    reply = get_object_or_404(replies_of(case.member), pk=reply_id)
    try:
        replies.send_again(case=case, user=request.user, reply=reply)
    except Refused as refusal:
        problem = str(refusal)
    return render(request, "replies/_sent.html", _sent(request, case) | {"refusal": problem})
