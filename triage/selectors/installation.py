"""Whether this machine belongs with the database: the same keys, ledger and version."""

from django.conf import settings
from django.db import connection
from django.db.migrations.loader import MigrationLoader

from triage.connectors import ledger
from triage.errors import Refused
from triage.keys import fingerprints
from triage.models import Site
from triage.models.deployment import KeyPrint

LEDGER = "ledger"


def recorded() -> dict[str, str]:
    if KeyPrint._meta.db_table not in connection.introspection.table_names():
        return {}
    return dict(KeyPrint.objects.values_list("purpose", "fingerprint"))


def other_keys(known: dict[str, str]) -> str:
    """Names this machine's keys that differ from the known ones."""
    return ", ".join(f"{name}_key" for name, own in fingerprints().items() if known.get(name, own) != own)


def require_mode(*, demo: bool) -> None:
    held = Site.objects.values_list("demo", flat=True).first()
    if demo and held is False:
        raise Refused("This database holds real data, so the demo cannot use it. Unset DATABASE_URL.")
    if held and not demo:
        raise Refused("This database holds the demo and its accounts. Name an empty one in DATABASE_URL.")


def require_keys() -> None:
    """With other keys, audit rows would read as forged, and an erased member could come back."""
    if settings.HOME.may_have_other_keys and (names := other_keys(recorded())):
        # The demo has keys of its own, so the wrong mode is the likelier cause.
        require_mode(demo=settings.DEMO)
        raise Refused(
            f"This database was written with other keys ({names}). Give this machine the variables that "
            "`lantern secrets` prints on one that has them. If they are lost: `lantern prepare --new-keys`."
        )


def require_ledger() -> None:
    if (known := recorded().get(LEDGER)) and known != ledger.identity():
        raise Refused(
            "This machine does not have the ledger that the database was prepared with. Give every machine "
            "the same LANTERN_LEDGER_URL, and run `lantern prepare` with it."
        )


def migrations() -> tuple[set[str], set[str]]:
    """Those that this version has, and those that the database has had."""
    loader = MigrationLoader(connection)
    ours, applied = loader.disk_migrations, loader.applied_migrations
    return {".".join(key) for key in ours}, {".".join(key) for key in applied}


def is_prepared() -> bool:
    ours, applied = migrations()
    return ours <= applied and LEDGER in recorded()
