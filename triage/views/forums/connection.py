"""The admin pages for a forum's connection and its reply templates."""

from typing import Any

from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods

from triage.actions import feeds, reply_setup
from triage.actions.discourse import setup
from triage.errors import Refused
from triage.models import Forum
from triage.selectors import connections
from triage.selectors.access import forums_of
from triage.selectors.feeds import last_arrival, silent_forums
from triage.selectors.replies import kit_of
from triage.views.access import StaffRequest, for_admins, showing_refusal
from triage.views.forums.forms import (
    CategoriesForm,
    CrisisLinesForm,
    DiscourseForm,
    ReplyHookForm,
    TemplateForms,
)


@for_admins
@require_http_methods(["GET", "POST"])
def connection(request: StaffRequest, forum_id: int) -> HttpResponse:
    forum = get_object_or_404(forums_of(request.user), pk=forum_id)
    shown: dict[str, Any] = {}
    if request.method == "POST" and not (shown := _act(request, forum)):
        return redirect("admin_connection", forum.pk)

    site, hook = connections.discourse_of(forum), connections.reply_hook_of(forum)
    context = {
        "forum": forum,
        "site": site,
        "hook": hook,
        "discourse_form": DiscourseForm(None, site),
        "hook_form": ReplyHookForm(initial={"url": hook.url} if hook else None, prefix="hook"),
        "categories_form": site and CategoriesForm(None, site),
        "backlog": site and connections.backlog(site),
        "hook_url": settings.SITE_URL + reverse("discourse_hook", args=[forum.pk]),
        "last_arrival": last_arrival(forum),
        "silent": forum.pk in silent_forums(),
        "kit": kit_of(forum),
    }
    return render(request, "forums/connection.html", context | shown)


def _act(request: StaffRequest, forum: Forum) -> dict[str, Any]:
    """Returns what can be shown only in this response: a secret, a test's results or a form's errors."""
    actor, site, hook = request.user, connections.discourse_of(forum), connections.reply_hook_of(forum)
    match request.POST.get("do"):
        case "connect":
            return _connect(request, forum, DiscourseForm(request.POST, site))
        case "test" if site:
            return {"trial": setup.try_out(site)}
        case "renew" if site:
            return {"hook_secret": setup.renew_hook_secret(site=site, actor=actor)}
        case "categories" if site:
            if not (categories := CategoriesForm(request.POST, site)).is_valid():
                return {"categories_form": categories}
            setup.choose_categories(site=site, actor=actor, **categories.cleaned_data)
            messages.success(request, "Saved. Lantern is reading the forum again.")
        case "disconnect" if site:
            setup.disconnect(site=site, actor=actor)
            messages.success(request, "Disconnected. Remove the key and the webhooks in Discourse too.")
        case "hook":
            if not (form := ReplyHookForm(request.POST, prefix="hook")).is_valid():
                return {"hook_form": form}
            return {"reply_secret": reply_setup.set_reply_hook(forum=forum, actor=actor, **form.cleaned_data)}
        case "test_hook" if hook:
            with showing_refusal(request):
                reply_setup.try_reply_hook(hook)
                messages.success(request, "The receiver answered as it should. Nothing was sent to anyone.")
        case "remove_hook":
            reply_setup.remove_reply_hook(forum=forum, actor=actor)
        case "hush":
            feeds.expect_silence(forum=forum, actor=actor)
            messages.success(request, "Nobody will be paged for this silence. The alarm returns with a post.")
    return {}


def _connect(request: StaffRequest, forum: Forum, form: DiscourseForm) -> dict[str, Any]:
    if form.is_valid():
        try:
            trial, secret = setup.connect(forum=forum, actor=request.user, **form.cleaned_data)
        except Refused as refusal:
            form.add_error("api_key", str(refusal))
        else:
            outcome = {"discourse_form": form} if trial.failure else {"saved": True, "hook_secret": secret}
            return {"trial": trial, **outcome}
    return {"discourse_form": form}


@for_admins
@require_http_methods(["GET", "POST"])
def reply_templates(request: StaffRequest, forum_id: int) -> HttpResponse:
    forum = get_object_or_404(forums_of(request.user), pk=forum_id)
    kit = kit_of(forum)
    lines = CrisisLinesForm(request.POST or None, initial={"crisis_lines": kit.crisis_lines})
    templates = TemplateForms(request.POST) if request.POST else TemplateForms(initial=kit.templates)
    if lines.is_valid() and templates.is_valid():
        kept = [
            {name: form.cleaned_data[name] for name in ("name", "title", "text")}
            for form in templates
            if form.cleaned_data and not form.cleaned_data.get("DELETE")
        ]
        reply_setup.change_kit(forum=forum, actor=request.user, templates=kept, **lines.cleaned_data)
        messages.success(request, "Saved.")
        return redirect("admin_reply_templates", forum.pk)
    return render(request, "replies/templates.html", {"forum": forum, "lines": lines, "templates": templates})
