from typing import Any

from django import forms
from django.db.models import QuerySet
from django.http import QueryDict

from triage.models import Level, Outcome, User
from triage.models.reviews import Finding, Purpose
from triage.periods import check_order_of_days
from triage.selectors import keyset, reviews
from triage.selectors.access import forums_of
from triage.selectors.audit_log import people_of
from triage.selectors.dashboard.scope import PERIODS
from triage.selectors.queue import NOT_SCORED
from triage.views.forms import Form, note_field
from triage.views.oversight.lines import EVENTS

PAGE = 50


def _choice(empty: str, choices: Any) -> forms.ChoiceField:
    return forms.ChoiceField(required=False, choices=[("", empty), *choices])


def _one_of(empty: str) -> forms.Field:
    return forms.ModelChoiceField(None, required=False, empty_label=empty)


def _id(label: str | None = None, **kwargs: Any) -> forms.IntegerField:
    return forms.IntegerField(label=label, required=False, min_value=1, max_value=2**63 - 1, **kwargs)


def _day(label: str) -> forms.DateField:
    return forms.DateField(label=label, required=False, widget=forms.DateInput({"type": "date"}))


class _ScopedForm(Form):
    """Offers only the forums and people that this admin may see."""

    def __init__(self, query: QueryDict, user: User) -> None:
        super().__init__(query)
        for name, choices in (("forum", forums_of(user)), ("person", people_of(user))):
            if isinstance(field := self.fields.get(name), forms.ModelChoiceField):
                field.queryset = choices


class _ListForm(_ScopedForm):
    """A filter that is not valid shows its error and no rows. Dropping it would answer another question."""

    before = _id(widget=forms.HiddenInput)
    after = _id(widget=forms.HiddenInput)

    @property
    def chosen(self) -> dict[str, Any]:
        filters = (field.name for field in self.visible_fields())
        return {name: self.cleaned_data[name] for name in filters if self.cleaned_data.get(name)}

    def page(self, rows: QuerySet[Any]) -> keyset.Slice:
        older, newer = self.cleaned_data["before"], self.cleaned_data["after"]
        return keyset.page(rows, PAGE, following=older, preceding=newer)


class LogForm(_ListForm):
    event = _choice("Any event", sorted(EVENTS.items(), key=lambda choice: choice[1]))
    person = _one_of("Anyone")
    forum = _one_of("Any forum")
    case = _id("Case number")
    member = _id("Member number")
    first_day = _day("From")
    last_day = _day("To")

    def clean(self) -> None:
        check_order_of_days(self)


class DecisionsForm(_ListForm):
    outcome = _choice("Any outcome", [choice for choice in Outcome.choices if choice[0] != Outcome.PASS])
    level = _choice("Any level", [*reversed(Level.choices), (NOT_SCORED, "Not scored")])
    person = _one_of("Anyone")
    forum = _one_of("Any forum")
    review = _choice(
        "Reviewed or not",
        [(reviews.UNREVIEWED, "Not reviewed"), (reviews.REVIEWED, "Reviewed"), *Finding.choices],
    )


class DashboardForm(_ScopedForm):
    period = forms.ChoiceField(choices=[(name, period.label) for name, period in PERIODS.items()])
    forum = _one_of("All your forums")


class ReasonForm(Form):
    purpose = forms.TypedChoiceField(coerce=Purpose, choices=[("", "Choose one"), *Purpose.choices])
    reason = note_field("Why you need to read them", required=True, rows=2)


class ReviewForm(Form):
    finding = forms.TypedChoiceField(
        coerce=Finding,
        choices=[(Finding.AGREED, "I agree with it"), (Finding.DISPUTED, "I dispute it")],
        widget=forms.RadioSelect,
        label="This decision",
    )
    comment = note_field("Comment", help_text="A dispute needs one.")
