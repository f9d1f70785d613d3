"""The forms with which people sign in, join and choose a password."""

from typing import Any

from allauth.account import forms as allauth_forms
from allauth.account.adapter import get_adapter
from django import forms
from django.contrib.auth.password_validation import validate_password

from triage.models import User
from triage.views.forms import Form

PASSWORD_ADVICE = "At least 12 characters. A few unrelated words work well."


def _relabel(form: forms.Form, **labels: str) -> None:
    form.label_suffix = ""
    for name, label in labels.items():
        form.fields[name].label = label
        form.fields[name].widget.attrs.pop("placeholder", None)


class SignInForm(allauth_forms.LoginForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        _relabel(self, login="User name or e-mail", password="Password")
        self.fields["login"].widget.attrs.update(
            autocomplete="username", autocapitalize="none", autofocus=True
        )


class ConfirmPasswordForm(allauth_forms.ReauthenticateForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        _relabel(self, password="Password")


class ChangePasswordForm(allauth_forms.ChangePasswordForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        _relabel(
            self, oldpassword="Current password", password1="New password", password2="New password again"
        )
        self.fields["password1"].help_text = PASSWORD_ADVICE

    def clean_oldpassword(self) -> str:
        # Through the adapter, so that a guess here is limited and audited like one at sign-in.
        if not get_adapter().reauthenticate(self.user, self.cleaned_data["oldpassword"]):
            raise forms.ValidationError("That is not your current password.")
        return self.cleaned_data["oldpassword"]


def _password_field(label: str, **kwargs: Any) -> forms.CharField:
    widget = forms.PasswordInput({"autocomplete": "new-password"})
    return forms.CharField(label=label, strip=False, max_length=1000, widget=widget, **kwargs)


class NewPasswordForm(Form):
    password = _password_field("Password", help_text=PASSWORD_ADVICE)
    again = _password_field("Password again")

    def __init__(self, data: Any, user: User) -> None:
        super().__init__(data)
        self.user = user

    def clean_password(self) -> str:
        validate_password(self.cleaned_data["password"], self.user)
        return self.cleaned_data["password"]

    def clean(self) -> dict[str, Any]:
        again = self.cleaned_data.pop("again", None)
        if again and self.cleaned_data.get("password", again) != again:
            self.add_error("again", "The two passwords differ.")
        return self.cleaned_data


class JoinForm(NewPasswordForm):
    name = forms.CharField(label="Your name", max_length=150, help_text="As your colleagues will see it.")
    username = forms.RegexField(
        r"^[\w.-]+\Z",
        label="User name",
        strip=True,
        max_length=150,
        widget=forms.TextInput({"autocomplete": "username", "autocapitalize": "none"}),
        error_messages={"invalid": "Use only letters, digits, full stops, hyphens and underscores."},
    )
    email = forms.EmailField(label="E-mail", max_length=254, help_text="Pages are sent here.")
    field_order = ["name", "username", "email"]

    def __init__(self, data: Any, invited_email: str) -> None:
        super().__init__(data, User(email=invited_email))
        if invited_email:
            del self.fields["email"]

    def clean_username(self) -> str:
        return User.normalize_username(self.cleaned_data["username"])

    def clean_password(self) -> str:
        given = self.cleaned_data
        self.user.username, self.user.first_name = given.get("username", ""), given.get("name", "")
        self.user.email = given.get("email", self.user.email)
        return super().clean_password()


class ForgottenForm(Form):
    email = forms.EmailField(label="Your e-mail address", max_length=254)
