"""An admin looks a member up, and erases them. The id travels in a POST, so no log or history keeps it."""

from django import forms
from django.http import HttpResponse, QueryDict
from django.shortcuts import render
from django.views.decorators.http import require_http_methods

from triage.actions import consent
from triage.models import Forum, User, Via
from triage.selectors.access import forums_of
from triage.selectors.member_lookup import Record, record_of
from triage.views.access import StaffRequest, for_admins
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
        is_known = forum and record_of(consent.member_key(forum, given)) != Record()
        return given if is_known else given.strip()


@for_admins
@require_http_methods(["GET", "POST"])
def members(request: StaffRequest) -> HttpResponse:
    form = LookupForm(request.POST or None, request.user)
    if not form.is_valid():
        return render(request, "accounts/members.html", {"form": form})
    forum, member_id = form.cleaned_data["forum"], form.cleaned_data["member"]
    key, step = consent.member_key(forum, member_id), request.POST.get("step")
    record = record_of(key)
    if record.member and step == "erase":
        consent.withdraw(forum=forum, member_id=member_id, via=Via.ADMIN, actor=request.user)
        record = record_of(key)
    context = {"form": form, "forum": forum, "member_id": member_id, "record": record, "step": step}
    return render(request, "accounts/members.html", context)
