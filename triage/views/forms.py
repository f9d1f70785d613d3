"""The forms of a case."""

from dataclasses import asdict
from datetime import date, datetime, time
from typing import Any

from django import forms
from django.core import signing
from django.http import QueryDict
from django.utils import timezone

from triage.models import Care, Case, Level, Outcome, Role, Site, User
from triage.selectors.access import staff_of
from triage.selectors.cases import Screen
from triage.selectors.posts import ShownPost

LONGEST_NOTE = 10_000


class Form(forms.Form):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **{"label_suffix": "", **kwargs})


def note_field(label: str, *, required: bool = False, rows: int = 3, **kwargs: Any) -> forms.CharField:
    widget = forms.Textarea({"rows": rows})
    return forms.CharField(label=label, required=required, max_length=LONGEST_NOTE, widget=widget, **kwargs)


def _optional_choice(label: str, empty: str, choices: Any) -> forms.ChoiceField:
    return forms.ChoiceField(label=label, required=False, choices=[("", empty), *choices])


class ScreenForm(Form):
    """Carries what was on screen back with a decision, signed so that it can be trusted."""

    screen = forms.CharField(widget=forms.HiddenInput)

    def __init__(self, data: QueryDict | None, case: Case) -> None:
        super().__init__(data)
        self.case = case

    @staticmethod
    def sign(screen: Screen) -> str:
        return signing.dumps(asdict(screen), salt="screen", compress=True)

    def clean_screen(self) -> Screen:
        try:
            screen = Screen(**signing.loads(self.cleaned_data["screen"], salt="screen"))
        except signing.BadSignature:
            screen = None
        if screen is None or screen.case != self.case.pk:
            raise forms.ValidationError("The page was out of date. Read the case, then decide again.")
        return screen

    @property
    def seen(self) -> Screen | None:
        return self.cleaned_data.get("screen") if self.is_bound else None


class MorningField(forms.DateField):
    """A day, which starts at nine in the user's time zone."""

    widget = forms.DateInput({"type": "date"}, format="%Y-%m-%d")

    def clean(self, value: Any) -> datetime | None:
        day: date | None = super().clean(value)
        return datetime.combine(day, time(9), timezone.get_current_timezone()) if day else None


class DecisionForm(ScreenForm):
    outcome = forms.TypedChoiceField(
        coerce=Outcome,
        choices=[
            (Outcome.RESPONDED, "Responded"),
            (Outcome.WATCH, "Watch"),
            (Outcome.ESCALATE, "Escalate"),
            (Outcome.NO_ACTION, "No action"),
            (Outcome.PASS, "Pass"),
        ],
        error_messages={"required": "Choose a decision."},
    )
    watch_until = MorningField(label="Watch until", required=False)
    corrected_level = _optional_choice("Correct the level", "Leave as it is", reversed(Level.choices))
    corrected_revision = forms.IntegerField(
        label="Which post has that level?", required=False, widget=forms.Select
    )
    note = note_field("Note or reason")

    def offer_posts(self, posts: list[ShownPost]) -> None:
        wordings = [
            (
                wording.revision.pk,
                ("" if wording is post.current else "Earlier: ") + (wording.excerpt[:60] or "No text"),
            )
            for post in posts
            for wording in post.wordings
        ]
        self.fields["corrected_revision"].widget.choices = [("", "The case as a whole"), *wordings]


class ConclusionForm(ScreenForm):
    outcome = forms.TypedChoiceField(
        coerce=Outcome,
        choices=[
            (Outcome.FOLLOW_UP, "Follow up later"),
            (Outcome.RETURNED, "Return to moderators"),
            (Outcome.CLOSED, "Close the case"),
        ],
        error_messages={"required": "Choose what happens next."},
    )
    follow_up = MorningField(label="Follow up on", required=False)
    note = note_field("Note or reason", help_text="Moderators read it only if you return the case.")


class NoteForm(Form):
    text = note_field("Add a note", required=True, rows=2)


class CareForm(Form):
    kind = forms.TypedChoiceField(
        label="What to record", coerce=Care, choices=[c for c in Care.choices if c[0] != Care.HAND_OVER]
    )
    level = _optional_choice("How soon does this need attention?", "Not stated", reversed(Level.choices))
    checked = forms.MultipleChoiceField(
        label="Checklist", required=False, widget=forms.CheckboxSelectMultiple
    )
    text = note_field("Details", help_text="Only clinicians read this.")

    def __init__(self, data: QueryDict | None = None) -> None:
        super().__init__(data, auto_id="care-%s")
        if items := Site.get().checklist_items:
            self.fields["checked"].choices = [(item, item) for item in items]  # type: ignore[attr-defined]
        else:
            del self.fields["checked"]


class HandOverForm(Form):
    to = forms.ModelChoiceField(User.objects.none(), label="Colleague", empty_label="Choose a clinician")
    text = note_field("What they should know", rows=2)

    def __init__(self, data: QueryDict | None, case: Case, user: User) -> None:
        super().__init__(data, auto_id="hand-over-%s")
        colleagues = staff_of(case.forum, Role.CLINICIAN).exclude(pk=user.pk)
        self.fields["to"].queryset = colleagues  # type: ignore[attr-defined]
