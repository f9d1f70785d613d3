from django import forms
from django.contrib import messages
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST

from triage.actions import shifts
from triage.models import Case, Forum, User
from triage.selectors import queue
from triage.selectors.access import forums_of
from triage.views.access import StaffRequest, for_readers, for_staff
from triage.views.forms import Form, note_field


class CaseField(forms.ModelChoiceField):
    def label_from_instance(self, obj: Case) -> str:
        return f"{obj.member} ({obj.get_state_display().lower()})"


class ShiftNoteForm(Form):
    forum = forms.ModelChoiceField(Forum.objects.none(), empty_label=None)
    case = CaseField(
        None,
        label="About",
        required=False,
        empty_label="No one member",
        help_text="Choose the member if the note mentions one. It is then erased if they withdraw.",
    )
    text = note_field("For the next shift", required=True)

    def __init__(self, data: QueryDict | None, user: User) -> None:
        super().__init__(data)
        self.fields["forum"].queryset = forums_of(user)  # type: ignore[attr-defined]
        self.fields["case"].queryset = queue.cases_of_shift(user)  # type: ignore[attr-defined]


class PreferencesForm(forms.ModelForm):
    class Meta:
        model = User
        fields = ["hide_text", "break_after"]


@for_readers
@require_http_methods(["GET", "POST"])
def shift(request: StaffRequest) -> HttpResponse:
    form = ShiftNoteForm(request.POST or None, request.user)
    if form.is_valid():
        shifts.add_shift_note(user=request.user, **form.cleaned_data)
        return redirect("shift")
    context = {
        "form": form,
        "shift_notes": queue.shift_notes(request.user)[:100],
        "load": queue.shift_load(request.user),
    }
    return render(request, "queue/shift.html", context)


@for_readers
@require_POST
def take_break(request: StaffRequest) -> HttpResponse:
    shifts.take_break(user=request.user)
    messages.success(request, "Take the time you need. You hold no case.")
    return redirect("shift")


@for_staff
@require_http_methods(["GET", "POST"])
def preferences(request: StaffRequest) -> HttpResponse:
    form = PreferencesForm(request.POST or None, instance=request.user, label_suffix="")
    if form.is_valid():
        shifts.set_preferences(user=request.user, **form.cleaned_data)
        messages.success(request, "Saved.")
        return redirect("preferences")
    return render(request, "queue/preferences.html", {"form": form})
