"""Signing in, sessions and HTTPS."""

import os
from urllib.parse import urlsplit

from lantern.variables import number, switch
from triage.settings.base import DEMO, SITE_URL

AUTH_USER_MODEL = "triage.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 12}},
    {"NAME": "django.contrib.auth.password_validation.UserAttributeSimilarityValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
    {"NAME": "django.contrib.auth.password_validation.NumericPasswordValidator"},
]
LOGIN_URL = ACCOUNT_LOGOUT_REDIRECT_URL = "account_login"
LOGIN_REDIRECT_URL = "home"

ACCOUNT_ADAPTER = "triage.views.accounts.adapters.AccountAdapter"
ACCOUNT_FORMS = {
    "login": "triage.views.accounts.forms.SignInForm",
    "reauthenticate": "triage.views.accounts.forms.ConfirmPasswordForm",
    "change_password": "triage.views.accounts.forms.ChangePasswordForm",
}
ACCOUNT_LOGIN_METHODS = {"username", "email"}
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_REAUTHENTICATION_METHODS = ["password", "mfa"]
ACCOUNT_SESSION_REMEMBER = False
# Passwords are limited in views/accounts/throttle.py, so "login_failed" counts only second-factor codes.
ACCOUNT_RATE_LIMITS = {
    "login": None,
    "reauthenticate": None,
    "change_password": None,
    "login_failed": "5/5m/key,20/h/key",
    "reset_password": "3/h/key",
}

REQUIRE_TOTP = switch("LANTERN_REQUIRE_TOTP", not DEMO)
MFA_ADAPTER = "triage.views.accounts.adapters.SecondFactorAdapter"
MFA_TOTP_ISSUER = "Lantern"
MFA_TOTP_TOLERANCE = 1
MFA_RECOVERY_CODES_SHOW_ONCE = True

OIDC_ISSUER = os.environ.get("LANTERN_OIDC_ISSUER", "").rstrip("/")
OIDC_CLIENT_ID = os.environ.get("LANTERN_OIDC_CLIENT_ID", "")
OIDC_CLIENT_SECRET = os.environ.get("LANTERN_OIDC_CLIENT_SECRET", "")
OIDC_NAME = os.environ.get("LANTERN_OIDC_NAME") or "your organisation"
OIDC_TRUST_EMAIL = switch("LANTERN_OIDC_TRUST_EMAIL", False)
SOCIALACCOUNT_ADAPTER = "triage.views.accounts.single_sign_on.SingleSignOnAdapter"
SOCIALACCOUNT_AUTO_SIGNUP = False

SESSION_IDLE_SECONDS = 60 * number("LANTERN_IDLE_MINUTES", 30, range(2, 24 * 60 + 1))
SESSION_LIMIT_SECONDS = 3600 * number("LANTERN_SESSION_HOURS", 14, range(1, 7 * 24 + 1))
# The row outlives both limits, so that the person is told why they were signed out.
SESSION_COOKIE_AGE = SESSION_LIMIT_SECONDS + 3600
SESSION_EXPIRE_AT_BROWSER_CLOSE = True
CSRF_COOKIE_HTTPONLY = True

_site = urlsplit(SITE_URL)
if _site.scheme == "https":
    PROXY_COUNT = number("LANTERN_PROXY_COUNT", 1, range(1, 10))
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_SSL_HOST = _site.netloc
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    # Programs call these, some from this machine, and would lose a POST's body to a redirect.
    SECURE_REDIRECT_EXEMPT = [r"^api/", r"^hooks/", r"^healthz$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
    ACCOUNT_DEFAULT_HTTP_PROTOCOL = "https"
else:
    PROXY_COUNT = 0
    # These four ask for HTTPS, which loopback has no use for. triage.E001 refuses plain HTTP elsewhere.
    SILENCED_SYSTEM_CHECKS = ["security.W004", "security.W008", "security.W012", "security.W016"]
