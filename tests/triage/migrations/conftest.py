import pytest
from django.core.management import call_command
from django.db import connections
from django.db.migrations.loader import MigrationLoader

RELEASED = ("triage", "0002_guards")


@pytest.fixture
def released(django_db_setup, django_db_blocker):
    """`released(model, **fields)` adds a row to a database of the first release, in use meanwhile."""
    usual = connections["default"]
    with django_db_blocker.unblock(), usual._nodb_cursor() as cluster:
        cluster.execute("CREATE DATABASE released")
        old = connections["default"] = usual.copy()
        old.settings_dict["NAME"] = "released"
        try:
            call_command("migrate", *RELEASED, verbosity=0)
            apps = MigrationLoader(old).project_state(RELEASED).apps
            yield lambda name, /, **fields: apps.get_model("triage", name).objects.create(**fields)
        finally:
            old.close()
            connections["default"] = usual
            cluster.execute("DROP DATABASE released")
