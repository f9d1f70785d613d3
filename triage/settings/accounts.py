AUTH_USER_MODEL = "triage.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "home"
ACCOUNT_ADAPTER = "triage.views.accounts.adapters.AccountAdapter"
ACCOUNT_EMAIL_VERIFICATION = "none"
