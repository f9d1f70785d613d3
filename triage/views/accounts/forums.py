"""Forums and their API tokens."""

from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from triage.actions import forums
from triage.selectors import tokens
from triage.selectors.access import forums_of
from triage.views.access import StaffRequest, for_admins, for_site_admins, showing_refusal


@for_admins
@require_GET
def forum_list(request: StaffRequest) -> HttpResponse:
    return render(request, "accounts/forums.html", {"forums": tokens.forums_with_counts(request.user)})


@for_site_admins
@require_POST
def add_forum(request: StaffRequest) -> HttpResponse:
    with showing_refusal(request):
        forum = forums.add_forum(name=request.POST.get("name", ""), actor=request.user)
        return redirect("admin_forum", forum.pk)
    return redirect("admin_forums")


@for_admins
@require_http_methods(["GET", "POST"])
def forum_page(request: StaffRequest, forum_id: int) -> HttpResponse:
    forum = get_object_or_404(forums_of(request.user), pk=forum_id)
    token = forums.issue_token(forum=forum, actor=request.user) if "issue" in request.POST else None
    context = {"forum": forum, "tokens": tokens.tokens_of(forum), "token": token, "url": settings.SITE_URL}
    return render(request, "accounts/forum.html", context)


@for_admins
@require_POST
def revoke_token(request: StaffRequest, forum_id: int, token_id: int) -> HttpResponse:
    forum = get_object_or_404(forums_of(request.user), pk=forum_id)
    token = get_object_or_404(tokens.tokens_of(forum), pk=token_id)
    forums.revoke_token(token=token, actor=request.user)
    messages.success(request, f"The token ending in {token.hint} is revoked.")
    return redirect("admin_forum", forum.pk)
