from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.datastructures import MultiValueDict
from django.utils.html import escape

from triage import incoming
from triage.actions.uploads import LARGEST_UPLOAD
from triage.connectors.files.options import COLUMN, Question
from triage.connectors.files.rows import REQUIRED
from triage.middleware.time_zone import time_zones
from triage.models import User
from triage.models.imports import Import
from triage.selectors.access import forums_of
from triage.views.forms import Form

LIMIT = f"{LARGEST_UPLOAD // 10**9} GB"


class UploadForm(Form):
    forum: forms.Field = forms.ModelChoiceField(None, empty_label="Choose a forum")
    file = forms.FileField(
        label="File of posts",
        help_text=f"Up to {LIMIT}.",
        error_messages={"empty": "The file is empty."},
    )
    consent = forms.FileField(
        label="Consent list",
        required=False,
        allow_empty_file=True,
        help_text="A text file with one member id a line. Without it, only members who already consent are "
        "imported. It never overrides a withdrawal.",
    )
    member = forms.CharField(
        label="Member id, for an X or Mastodon archive",
        required=False,
        max_length=incoming.LONGEST_ID,
        help_text="Leave it empty if it is their X account number or user name, or their Mastodon address.",
    )
    ask_columns = forms.BooleanField(label="Let me match the columns myself", required=False)

    def __init__(self, data: QueryDict | None, files: MultiValueDict | None, user: User) -> None:
        forums = forums_of(user)
        super().__init__(data, files, initial={"forum": forums[0]} if len(forums) == 1 else {})
        self.has_forums = bool(forums)
        self.fields["forum"].queryset = forums  # type: ignore[attr-defined]

    @property
    def answers(self) -> dict[str, str]:
        given = self.cleaned_data
        return {name: str(given[name]) for name in ("member", "ask_columns") if given[name]}


class AnswerForm(Form):
    """Nothing is chosen beforehand where the file leaves a doubt."""

    def __init__(self, data: QueryDict | None, upload: Import) -> None:
        super().__init__(data)
        for question in (Question(**asked) for asked in upload.questions):
            self.fields[question.option] = _field(question)


def _field(question: Question) -> forms.Field:
    # Django does not escape help text, and a reason quotes the file.
    common: dict[str, Any] = {"label": question.label, "help_text": escape(question.reason)}
    if question.option == "member":
        return forms.CharField(max_length=incoming.LONGEST_ID, **common)
    if question.option == "time_zone":
        zones = ["UTC", *sorted(time_zones() - {"UTC", "localtime"})]
        return forms.ChoiceField(choices=[("", "Choose a time zone"), *((z, z) for z in zones)], **common)
    if question.option.startswith(COLUMN):
        required = question.option.removeprefix(COLUMN) in REQUIRED
        choices = [("", "Choose a column" if required else "Not in this file"), *question.choices]
        return forms.ChoiceField(choices=choices, required=required, initial=question.initial, **common)
    return forms.ChoiceField(choices=question.choices, widget=forms.RadioSelect, **common)
