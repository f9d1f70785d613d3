"""The rota, the channels and the targets."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_http_methods, require_POST

from triage.actions import site
from triage.connectors import paging
from triage.middleware.time_zone import time_zones
from triage.models import Channel, Role, Shift, Site
from triage.models.alerts import ROTA_STEPS, WEEKDAYS
from triage.selectors import rota
from triage.selectors.access import staff_of
from triage.views.access import StaffRequest, for_site_admins
from triage.views.forms import Form


def _person(label: str, empty_label: str, *, required: bool = False) -> forms.ModelChoiceField:
    pageable = staff_of(None, Role.CLINICIAN, Role.ADMIN)
    return forms.ModelChoiceField(pageable, label=label, empty_label=empty_label, required=required)


class ShiftForm(Form):
    user = _person("Who", "Choose a clinician or admin", required=True)
    step = forms.TypedChoiceField(coerce=int, choices=ROTA_STEPS)
    weekdays = forms.TypedMultipleChoiceField(
        label="Days", coerce=int, choices=WEEKDAYS, widget=forms.CheckboxSelectMultiple
    )
    starts = forms.TimeField(label="From", initial="09:00", widget=forms.TimeInput({"type": "time"}))
    ends = forms.TimeField(
        label="Until",
        initial="17:00",
        widget=forms.TimeInput({"type": "time"}),
        help_text="A shift that ends at or before its start runs into the next day.",
    )
    time_zone = forms.ChoiceField(choices=lambda: [(zone, zone) for zone in sorted(time_zones())])


class ChannelForm(Form):
    label = forms.CharField(label="Name", max_length=100)
    user = _person("Whose", "The team's: gets every page")
    url = forms.CharField(
        label="Apprise address",
        max_length=2000,
        help_text="Such as slack://… or twilio://…. It is stored encrypted and not shown again.",
    )

    def clean_url(self) -> str:
        if not paging.is_channel_address(self.cleaned_data["url"]):
            raise forms.ValidationError(
                "Apprise does not know this kind of address, or a part of it is missing."
            )
        return self.cleaned_data["url"]


class TestPageForm(Form):
    to = _person("Send to", "The rota, like a real page")


class SiteForm(forms.ModelForm):
    def __init__(self, data: Any) -> None:
        super().__init__(data, instance=Site.get(), label_suffix="")


class MailForm(SiteForm):
    smtp_password = forms.CharField(
        label="Password",
        required=False,
        widget=forms.PasswordInput,
        help_text="Leave empty to keep the stored one.",
    )

    class Meta:
        model = Site
        fields = ["smtp_host", "smtp_port", "smtp_security", "smtp_user", "smtp_password", "smtp_sender"]

    def clean(self) -> dict[str, Any]:
        values = self.cleaned_data
        if values.get("smtp_host") and not values.get("smtp_sender"):
            self.add_error("smtp_sender", "Mail needs an address to come from.")
        # The stored password never goes to another server or user name.
        if not values.get("smtp_password") and not {"smtp_host", "smtp_user"} & set(self.changed_data):
            values["smtp_password"] = self.instance.smtp_password
        return values


class SettingsForm(SiteForm):
    dead_man_url = forms.URLField(
        label="Dead-man address",
        required=False,
        assume_scheme="https",
        help_text="Fetched every minute while the timers run, so a monitor can tell when they stop.",
    )

    class Meta:
        model = Site
        fields = [
            "severe_minutes",
            "urgent_minutes",
            "low_minutes",
            "acknowledge_minutes",
            "action_minutes",
            "dead_man_url",
            "retention_days",
            "review_percent",
            "review_turn_percent",
            "checklist",
        ]
        widgets = {"checklist": forms.Textarea({"rows": 5})}
        help_texts = {
            **dict.fromkeys(fields[:5], "Minutes."),
            "retention_days": "Days from a post's arrival. Members with an open case are skipped.",
            "review_percent": "Per cent of the live posts that open no case. 0 switches it off.",
            "review_turn_percent": "Per cent, and only while no urgent case is in the queue.",
            "checklist": "One item a line. Clinicians tick these when they record an assessment.",
        }


@for_site_admins
@require_http_methods(["GET", "POST"])
def rota_page(request: StaffRequest) -> HttpResponse:
    form = ShiftForm(request.POST or None, initial={"time_zone": timezone.get_current_timezone_name()})
    if form.is_valid():
        site.add_shifts(actor=request.user, **form.cleaned_data)
        messages.success(request, "Added to the rota.")
        return redirect("admin_rota")
    context = {"form": form, "week": rota.week(), "weekdays": WEEKDAYS, "gaps": rota.gaps(timezone.now())}
    return render(request, "admin/rota.html", context | {"unreachable": rota.unreachable_staff()})


@for_site_admins
@require_POST
def remove_shift(request: StaffRequest, shift_id: int) -> HttpResponse:
    site.remove_shift(actor=request.user, shift=get_object_or_404(Shift, pk=shift_id))
    return redirect("admin_rota")


@for_site_admins
@require_http_methods(["GET", "POST"])
def channels(request: StaffRequest) -> HttpResponse:
    sent = request.POST.get("form")
    channel = ChannelForm(request.POST if sent == "channel" else None)
    mail = MailForm(request.POST if sent == "mail" else None)
    test = TestPageForm(request.POST if sent == "test" else None)
    if test.is_valid():
        return redirect("page", site.send_test_page(**test.cleaned_data).pk)
    for form, action in ((channel, site.add_channel), (mail, site.change_settings)):
        if form.is_valid():
            action(actor=request.user, **form.cleaned_data)
            messages.success(request, "Saved. Send a test page to check it.")
            return redirect("admin_channels")
    context = {"channel_form": channel, "mail_form": mail, "test_form": test}
    return render(
        request, "admin/channels.html", context | {"channels": Channel.objects.select_related("user")}
    )


@for_site_admins
@require_POST
def remove_channel(request: StaffRequest, channel_id: int) -> HttpResponse:
    site.remove_channel(actor=request.user, channel=get_object_or_404(Channel, pk=channel_id))
    return redirect("admin_channels")


@for_site_admins
@require_http_methods(["GET", "POST"])
def settings_page(request: StaffRequest) -> HttpResponse:
    form = SettingsForm(request.POST or None)
    if form.is_valid():
        site.change_settings(actor=request.user, **form.cleaned_data)
        messages.success(request, "Saved. New targets apply to posts from now on.")
        return redirect("admin_settings")
    return render(request, "admin/settings.html", {"form": form})
