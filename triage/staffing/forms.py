"""What a replay is asked, by the page and the command alike."""

from django import forms

from triage.periods import check_order_of_days

MOST_MODERATORS = 1000
LONGEST_MINUTES = 240
_ISO = "%Y-%m-%d"


def _day(label: str) -> forms.DateField:
    return forms.DateField(label=label, input_formats=[_ISO], widget=forms.DateInput({"type": "date"}, _ISO))


class TeamForm(forms.Form):
    moderators = forms.IntegerField(
        label="Moderators on duty", required=False, min_value=1, max_value=MOST_MODERATORS
    )
    minutes = forms.FloatField(
        label="Minutes a post", required=False, min_value=0.01, max_value=LONGEST_MINUTES
    )


class PeriodForm(forms.Form):
    first_day = _day("From")
    last_day = _day("To")

    def clean(self) -> None:
        check_order_of_days(self)
