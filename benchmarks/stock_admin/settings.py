from triage.settings import *  # noqa: F403
from triage.settings import INSTALLED_APPS, TEMPLATES

INSTALLED_APPS = [*INSTALLED_APPS, "django.contrib.admin.apps.SimpleAdminConfig"]
ROOT_URLCONF = "benchmarks.stock_admin.urls"
REQUIRE_TOTP = False

# Lantern has an admin/base.html of its own, so the admin's pages come from a second engine without it.
TEMPLATES = [*TEMPLATES, {**TEMPLATES[0], "NAME": "stock", "DIRS": []}]
