"""Ties the database to its keys and its ledger, so that a machine with others can be turned away."""

from triage.connectors import ledger
from triage.keys import fingerprints
from triage.models.deployment import KeyPrint
from triage.selectors.installation import LEDGER


def record(*, new_keys: bool = False) -> None:
    write = KeyPrint.objects.update_or_create if new_keys else KeyPrint.objects.get_or_create
    for purpose, fingerprint in fingerprints().items():
        write(purpose=purpose, defaults={"fingerprint": fingerprint})
    KeyPrint.objects.update_or_create(purpose=LEDGER, defaults={"fingerprint": ledger.establish()})
