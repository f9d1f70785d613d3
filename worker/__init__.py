"""The Celery app, which joins the triage app to the classifiers."""

import os

import django

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "triage.settings")
django.setup()
