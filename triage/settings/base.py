import os
from importlib.resources import files
from typing import Any
from urllib.parse import urlsplit

import dj_database_url

from lantern import variables
from lantern.home import Home

HOME = Home.current()
SITE_URL = HOME.site_url
DEMO = HOME.demo

DEBUG = os.environ.get("LANTERN_DEBUG") == "1"
SECRET_KEY = HOME.secret("secret_key")
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]", urlsplit(SITE_URL).hostname or ""]
CSRF_TRUSTED_ORIGINS = [SITE_URL]

INSTALLED_APPS = [
    "triage",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.postgres",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django_htmx",
    "allauth",
    "allauth.account",
    "allauth.mfa",
    "allauth.socialaccount",
    "allauth.socialaccount.providers.openid_connect",
]

MIDDLEWARE = [
    "triage.middleware.metrics.measure",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "triage.middleware.headers.protect_responses",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "triage.middleware.sessions.guard_sessions",
    "triage.middleware.time_zone.use_browser_time_zone",
]

ROOT_URLCONF = "triage.urls"
WSGI_APPLICATION = "triage.wsgi.application"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [str(files("templates"))],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["django.templatetags.static", "triage.templatetags.lantern"],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "triage.views.status.context",
            ],
        },
    }
]

DATABASES = {"default": dj_database_url.parse(HOME.database_url(), conn_max_age=600, conn_health_checks=True)}
# Without these, a server that has vanished holds a process for many minutes.
PATIENCE: dict[str, Any] = {
    "connect_timeout": 10,
    "keepalives_idle": 15,
    "keepalives_interval": 5,
    "keepalives_count": 3,
    "tcp_user_timeout": 30_000,
}
DATABASES["default"]["OPTIONS"] = PATIENCE | DATABASES["default"].get("OPTIONS", {})
LEDGER_URL = variables.postgres_url("LANTERN_LEDGER_URL")
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
# Rate limits have to hold across processes.
CACHES = {
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "triage_cache",
        "OPTIONS": {"MAX_ENTRIES": 100_000},
    }
}
# A message can name a member, so it stays out of cookies.
MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"

STATIC_URL = "/static/"
STATICFILES_FINDERS = [
    "django.contrib.staticfiles.finders.AppDirectoriesFinder",
    "triage.finders.PlotlyFinder",
]
WHITENOISE_USE_FINDERS = True

LANGUAGE_CODE = "en-gb"
TIME_ZONE = "UTC"
USE_TZ = True

DATA_UPLOAD_MAX_MEMORY_SIZE = 20 * 1024 * 1024
# The CSRF check reads a body before anyone is known, so only `taking_files` may write one to disk.
FILE_UPLOAD_HANDLERS = ["django.core.files.uploadhandler.MemoryFileUploadHandler"]
FILE_UPLOAD_TEMP_DIR = HOME.uploads

# Named here so that a command can score a file, while a web process never loads a model.
SCORER = "worker.models.current_scorer"

METRICS_TOKEN = variables.secret("LANTERN_METRICS_TOKEN")
LOG_FORMAT = variables.choice("LANTERN_LOG_FORMAT", "text", "json")
_own_log = {"level": variables.choice("LANTERN_LOG_LEVEL", "warning", "info").upper()}
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"textless": {"()": "triage.logs.TextlessFormatter", "as_json": LOG_FORMAT == "json"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "textless"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "triage": _own_log,
        "worker": {**_own_log},
        "django": {"handlers": [], "level": "WARNING"},
        # Apprise writes channel addresses and replies to its log.
        "apprise": {"handlers": [], "propagate": False, "level": "CRITICAL"},
    },
}
