from typing import Any

from django import forms

from triage.connectors.web import checked_address
from triage.errors import Refused
from triage.models.connections import Category, Discourse
from triage.text.reply_templates import BLANKS, blanks_in
from triage.views.forms import LONGEST_NOTE, Form

MOST_TEMPLATES = 30
_NAME = r"^\w[\w.-]*$"
_NAME_ERRORS = {"invalid": "Use the short name, as it stands in the forum’s addresses, without spaces or @."}


class AddressField(forms.CharField):
    def __init__(self, **kwargs: Any) -> None:
        super().__init__(max_length=490, **kwargs)

    def clean(self, value: Any) -> str:
        address = super().clean(value)
        try:
            return checked_address(address if "://" in address else f"https://{address}")
        except Refused as refusal:
            raise forms.ValidationError(str(refusal)) from None


class WordsField(forms.CharField):
    def __init__(self, *, rows: int, max_length: int = LONGEST_NOTE, **kwargs: Any) -> None:
        widget = forms.Textarea({"rows": rows, "dir": "auto"})
        super().__init__(widget=widget, max_length=max_length, **kwargs)

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")


class DiscourseForm(Form):
    url = AddressField(label="The forum’s address", help_text="Such as https://forum.example.org")
    api_key = forms.RegexField(
        r"^[!-~]+$",
        label="API key",
        required=False,
        strip=True,
        max_length=200,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
        help_text="A single-user key with global scope. It is stored encrypted and not shown again.",
    )
    username = forms.RegexField(
        _NAME,
        label="The key’s user name",
        strip=True,
        max_length=100,
        error_messages=_NAME_ERRORS,
        help_text="An admin account that your team reads. Replies come from it, and members answer to it.",
    )
    group = forms.RegexField(
        _NAME,
        label="Consent group",
        strip=True,
        max_length=100,
        error_messages=_NAME_ERRORS,
        help_text="Joining it is consent. Leaving it withdraws consent and erases the member from Lantern.",
    )
    policy_version = forms.CharField(
        label="Version of your consent policy",
        max_length=100,
        initial="1",
        help_text="Recorded for members who join from now on.",
    )

    def __init__(self, data: Any, site: Discourse | None) -> None:
        shown = ("url", "username", "group", "policy_version")
        super().__init__(data, initial={name: getattr(site, name) for name in shown} if site else None)
        self.fields["api_key"].required = site is None
        if site:
            self.fields["api_key"].help_text = "Leave it empty to keep the key. A new address needs it again."

    def clean_url(self) -> str:
        return self.cleaned_data["url"].rstrip("/")


class CategoriesForm(Form):
    chosen: "forms.ModelMultipleChoiceField[Category]" = forms.ModelMultipleChoiceField(
        None, label="Also read", required=False, widget=forms.CheckboxSelectMultiple
    )

    def __init__(self, data: Any, site: Discourse) -> None:
        self.restricted = site.categories.filter(restricted=True)
        super().__init__(data, initial={"chosen": self.restricted.filter(chosen=True)})
        self.fields["chosen"].queryset = self.restricted  # type: ignore[attr-defined]


class ReplyHookForm(Form):
    url = AddressField(label="The receiver’s address", help_text="Saving makes a new secret.")


class CrisisLinesForm(Form):
    crisis_lines = WordsField(
        label="Crisis lines",
        required=False,
        rows=4,
        max_length=2000,
        help_text="One a line, with its number and hours. Check them from time to time: they change.",
    )

    def clean_crisis_lines(self) -> str:
        if blanks_in(self.cleaned_data["crisis_lines"]):
            raise forms.ValidationError("Write the lines out in full, with no blanks in braces.")
        return self.cleaned_data["crisis_lines"]


class TemplateForm(Form):
    name = forms.CharField(label="Name", max_length=60)
    title = forms.CharField(label="Subject", max_length=200)
    text = WordsField(label="Message", rows=10, max_length=5000)

    def clean(self) -> None:
        for field in ("title", "text"):
            if unknown := [b for b in blanks_in(self.cleaned_data.get(field, "")) if b not in BLANKS]:
                self.add_error(field, f"Lantern cannot fill in {{{unknown[0]}}}.")


TemplateForms = forms.formset_factory(
    TemplateForm, can_delete=True, can_delete_extra=False, max_num=MOST_TEMPLATES, validate_max=True
)


class ReplyForm(Form):
    """A draft can be empty, so it is the sending that requires both."""

    key = forms.UUIDField(widget=forms.HiddenInput)
    title = forms.CharField(label="Subject", max_length=255, required=False)
    text = WordsField(label="Message", rows=10, required=False)

    def __init__(self, data: Any = None, **kwargs: Any) -> None:
        super().__init__(data, auto_id="reply-%s", **kwargs)
