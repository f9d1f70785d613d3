from importlib import import_module

from django.apps import AppConfig


class TriageConfig(AppConfig):
    name = "triage"

    def ready(self) -> None:
        import_module("triage.checks")
        import_module("triage.connectors.database")
        import_module("triage.views.accounts.receivers")
