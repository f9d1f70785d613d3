"""The dialog in which a post's stressors are corrected. The case's page stays as it is behind it."""

from typing import Any

from django import forms
from django.http import HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_http_methods

from classifiers.contract import STRESSOR_CATEGORIES, Span
from triage.actions import corrections
from triage.errors import Gone, Refused
from triage.models import Case, User
from triage.selectors.access import cases_of
from triage.selectors.posts import Wording
from triage.text import selections
from triage.text.labels import stressor_label
from triage.views.access import StaffRequest, for_readers
from triage.views.forms import Form

LONGEST_STRESSOR = 1000
CATEGORIES = [(category, stressor_label(category)) for category in STRESSOR_CATEGORIES]


class PlaceForm(Form):
    field = forms.ChoiceField(choices=[("title", "title"), ("text", "text")], widget=forms.HiddenInput)
    start = forms.IntegerField(min_value=0, widget=forms.HiddenInput)
    end = forms.IntegerField(min_value=0, widget=forms.HiddenInput)

    @property
    def span(self) -> Span | None:
        return Span(**self.cleaned_data) if self.is_valid() else None


class MarkForm(Form):
    words = forms.CharField(
        label="Words from the post",
        max_length=LONGEST_STRESSOR,
        widget=forms.TextInput({"autocomplete": "off", "dir": "auto"}),
        error_messages={"max_length": f"Choose a shorter passage: {LONGEST_STRESSOR:,} characters at most."},
    )
    category = forms.ChoiceField(label="What they are about", choices=[("", "Choose one"), *CATEGORIES])


class ChangeForm(Form):
    was = forms.CharField()
    category = forms.ChoiceField(choices=CATEGORIES)
    remove = forms.BooleanField(required=False)


@for_readers
@require_http_methods(["GET", "POST"])
def stressors(request: StaffRequest, case_id: int, revision_id: int) -> HttpResponse:
    case = get_object_or_404(cases_of(request.user), pk=case_id)
    sent, context = request.POST, {"case": case}
    form = MarkForm(sent if "words" in sent else None, auto_id="stressor-%s")
    try:
        result = _save(case, request.user, revision_id, sent, form) if sent else {}
        wording = corrections.read_wording(case=case, user=request.user, revision_id=revision_id)
    except Gone:
        return render(request, "cases/_stressors.html", context)

    place = PlaceForm(sent if form.is_bound else request.GET).span
    if "saved" in result:
        form, place = MarkForm(auto_id="stressor-%s"), None
    elif place and (selected := selections.selected(getattr(wording.revision, place.field), place)):
        form.initial = {"words": _words(wording, selected)}
    if not result:
        form.fields["category" if place else "words"].widget.attrs["autofocus"] = True
    marked = [(span, _words(wording, span)) for span in (Span(**each) for each in wording.stressors)]
    shown = {"wording": wording, "form": form, "place": place, "marked": marked, "categories": CATEGORIES}
    return render(request, "cases/_stressors.html", context | result | shown)


def _save(case: Case, user: User, revision_id: int, sent: QueryDict, form: MarkForm) -> dict[str, Any]:
    place, change = PlaceForm(sent).span, ChangeForm(sent)
    target: dict[str, Any] = {"case": case, "user": user, "revision_id": revision_id}
    try:
        if form.is_valid():
            corrections.mark_stressor(**target, **form.cleaned_data, place=place)
            return {"saved": "Marked."}
        if place and change.is_valid():
            was, category, remove = change.cleaned_data.values()
            stressor = Span(place.field, place.start, place.end, was)
            corrections.change_stressor(**target, stressor=stressor, category=None if remove else category)
            return {"saved": "Removed." if remove else "Changed."}
    except Refused as refusal:
        return {"problem": str(refusal)}
    return {"problem": "That was not saved."}


def _words(wording: Wording, span: Span) -> str:
    return selections.words_at(getattr(wording.revision, span.field), span)
