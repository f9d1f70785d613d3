"""Site admins invite staff, change what they may see, and help them back in."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_http_methods, require_POST

from triage.actions import credentials, invitations, staff
from triage.connectors.paging import NotDelivered
from triage.errors import Refused
from triage.models import Forum, Role, Site
from triage.models.invitations import Invitation
from triage.selectors import staff as selectors
from triage.views.access import StaffRequest, for_site_admins, showing_refusal
from triage.views.accounts import mail
from triage.views.forms import Form


class AccessForm(Form):
    email = forms.EmailField(label="E-mail", max_length=254)
    role = forms.TypedChoiceField(coerce=Role, choices=Role.choices)
    forums = forms.ModelMultipleChoiceField(
        Forum.objects.all(), required=False, widget=forms.CheckboxSelectMultiple
    )
    all_forums = forms.BooleanField(
        label="All forums",
        required=False,
        help_text="Includes those added later. An admin of all forums also manages staff and settings.",
    )


@for_site_admins
@require_http_methods(["GET", "POST"])
def staff_list(request: StaffRequest) -> HttpResponse:
    form = AccessForm(request.POST or None)
    if form.is_valid():
        try:
            link = invitations.invite(actor=request.user, **form.cleaned_data)
        except Refused as refusal:
            form.add_error(None, str(refusal))
        else:
            email = form.cleaned_data["email"]
            return _show_link(request, f"Invitation for {email}", link, email, mail.INVITATION)
    context = {"staff": selectors.everyone(), "invitations": selectors.invitations(), "now": timezone.now()}
    return render(request, "accounts/staff.html", context | {"form": form})


@for_site_admins
@require_POST
def revoke_invitation(request: StaffRequest, invitation_id: int) -> HttpResponse:
    with showing_refusal(request):
        invitations.revoke(actor=request.user, invitation=get_object_or_404(Invitation, pk=invitation_id))
        messages.success(request, "The invitation is revoked.")
    return redirect("admin_staff")


@for_site_admins
@require_http_methods(["GET", "POST"])
def person(request: StaffRequest, user_id: int) -> HttpResponse:
    user = get_object_or_404(selectors.everyone(), pk=user_id)
    now = {"email": user.email, "role": user.role, "all_forums": user.all_forums, "forums": user.forums.all()}
    form = AccessForm(request.POST or None, initial=now)
    form.fields["email"].required = bool(user.email)
    if form.is_valid():
        try:
            staff.change_staff(actor=request.user, user=user, **form.cleaned_data)
        except Refused as refusal:
            form.add_error(None, str(refusal))
        else:
            messages.success(request, f"Saved the account of {user}.")
            return redirect("home" if user == request.user else "admin_staff")
    return render(request, "accounts/person.html", {"person": user, "form": form})


@for_site_admins
@require_POST
def set_active(request: StaffRequest, user_id: int, active: bool) -> HttpResponse:
    user = get_object_or_404(selectors.everyone(), pk=user_id)
    with showing_refusal(request):
        staff.set_active(actor=request.user, user=user, active=active)
        if user == request.user and not active:
            request.session.flush()
        messages.success(request, f"{user} can sign in again." if active else f"{user} is deactivated.")
    return redirect("admin_person", user.pk)


@for_site_admins
@require_POST
def reset_link(request: StaffRequest, user_id: int) -> HttpResponse:
    user = get_object_or_404(selectors.everyone(), pk=user_id)
    with showing_refusal(request):
        link = credentials.issue_reset_link(user=user, actor=request.user)
        return _show_link(request, f"Password link for {user}", link, user.email, mail.RESET)
    return redirect("admin_person", user.pk)


@for_site_admins
@require_POST
def clear_second_factor(request: StaffRequest, user_id: int) -> HttpResponse:
    user = get_object_or_404(selectors.everyone(), pk=user_id)
    with showing_refusal(request):
        credentials.clear_second_factor(user=user, actor=request.user)
        messages.success(request, f"{user} is signed out, and can set up two-step sign-in afresh.")
    return redirect("admin_person", user.pk)


def _show_link(request: StaffRequest, title: str, link: str, to: str, letter: mail.Letter) -> HttpResponse:
    """In the reply itself: after a redirect, the link would have had to wait in the database."""
    site = Site.get()
    context: dict[str, Any] = {"title": title, "link": link, "lasts": letter.lasts}
    if site.smtp_host and to:
        try:
            mail.send_link(site, to, letter, link)
            context["mailed_to"] = to
        except NotDelivered as failure:
            context["failure"] = failure
    return render(request, "accounts/link.html", context)
