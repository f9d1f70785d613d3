"""An admin looks a member up, to link or erase them. The id travels in a POST, so no log keeps it."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse, QueryDict
from django.shortcuts import render
from django.views.decorators.http import require_http_methods

from triage.actions import consent, links
from triage.models import Forum, User, Via
from triage.selectors.access import forums_of
from triage.selectors.links import accounts_of
from triage.selectors.member_lookup import is_known, member_with, record_of
from triage.views.access import StaffRequest, for_admins, showing_refusal
from triage.views.forms import Form


class LookupForm(Form):
    forum = forms.ModelChoiceField(Forum.objects.none(), empty_label=None)
    member = forms.CharField(
        label="Member’s id", max_length=255, strip=False, widget=forms.TextInput({"autocomplete": "off"})
    )

    def __init__(self, data: QueryDict | None, user: User) -> None:
        super().__init__(data)
        self.fields["forum"].queryset = forums_of(user)  # type: ignore[attr-defined]

    def clean_member(self) -> str:
        """Spaces around a pasted id are dropped, unless they are part of a member's id."""
        forum, given = self.cleaned_data.get("forum"), self.cleaned_data["member"]
        return given if forum and is_known(consent.member_key(forum, given)) else given.strip()


class LinkForm(LookupForm):
    prefix = "other"
    agreed = forms.BooleanField(label="These are one person’s accounts, and they have agreed to the link")

    def clean(self) -> None:
        if not self.errors:
            forum = self.cleaned_data["forum"]
            self.other = member_with(consent.member_key(forum, self.cleaned_data["member"]))
            if self.other is None or not self.other.consents:
                self.add_error("member", f"{forum} has no consenting member with exactly that id.")


@for_admins
@require_http_methods(["GET", "POST"])
def members(request: StaffRequest) -> HttpResponse:
    form = LookupForm(request.POST or None, request.user)
    if not form.is_valid():
        return render(request, "accounts/members.html", {"form": form})
    forum, member_id = form.cleaned_data["forum"], form.cleaned_data["member"]
    key, step = consent.member_key(forum, member_id), request.POST.get("step")
    link_form = LinkForm(request.POST if step == "link" else None, request.user)
    if member := member_with(key):
        with showing_refusal(request):
            if step == "erase":
                consent.withdraw(forum=forum, member_id=member_id, via=Via.ADMIN, actor=request.user)
            elif link_form.is_valid() and link_form.other:
                links.link(member=member, other=link_form.other, admin=request.user)
                link_form = LinkForm(None, request.user)
                messages.success(request, "The accounts are linked.")
            for account in accounts_of(member, request.user):
                if request.POST.get("unlink") == str(account.pk):
                    links.unlink(member=account, admin=request.user)
                    messages.success(request, f"{account} is no longer linked.")
    context = {"form": form, "link_form": link_form, "forum": forum, "member_id": member_id, "step": step}
    return render(request, "accounts/members.html", context | {"record": record_of(key, request.user)})
