"""What the forms that ask for a run of days share."""

from django import forms


def check_order_of_days(form: forms.Form) -> None:
    first, last = form.cleaned_data.get("first_day"), form.cleaned_data.get("last_day")
    if first and last and last < first:
        form.add_error("last_day", "This is before the first day.")
