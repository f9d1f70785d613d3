"""Days, and runs of days."""

from datetime import UTC, date, datetime, time

from django import forms


def start_of(day: date) -> datetime:
    return datetime.combine(day, time(), UTC)


def day_of(moment: datetime) -> date:
    return moment.astimezone(UTC).date()


def utc_midnight(moment: datetime) -> datetime:
    return start_of(day_of(moment))


def check_order_of_days(form: forms.Form) -> None:
    first, last = form.cleaned_data.get("first_day"), form.cleaned_data.get("last_day")
    if first and last and last < first:
        form.add_error("last_day", "This is before the first day.")
