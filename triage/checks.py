"""Settings that would expose passwords or posts stop Lantern from starting."""

from collections.abc import Iterator
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.core.checks import Error, Tags, register

LOOPBACK = ("127.0.0.1", "localhost", "::1")
_NOT_PLAIN = "must start with https://, unless it is a loopback address: the network could read plain HTTP."


@register(Tags.security)
def addresses(**kwargs: Any) -> list[Error]:
    return list(_faults())


def _faults() -> Iterator[Error]:
    site = urlsplit(settings.SITE_URL)
    if not _is_private(settings.SITE_URL):
        yield Error(f"LANTERN_URL {_NOT_PLAIN}", id="triage.E001")
    elif site.path or site.query or site.fragment:
        yield Error("LANTERN_URL must end after its host or port.", id="triage.E002")

    sign_on = (settings.OIDC_ISSUER, settings.OIDC_CLIENT_ID, settings.OIDC_CLIENT_SECRET)
    if any(sign_on) and not all(sign_on):
        names = "LANTERN_OIDC_ISSUER, LANTERN_OIDC_CLIENT_ID and LANTERN_OIDC_CLIENT_SECRET"
        yield Error(f"Set all of {names}, or none.", id="triage.E003")
    if settings.OIDC_ISSUER and not _is_private(settings.OIDC_ISSUER):
        yield Error(f"LANTERN_OIDC_ISSUER {_NOT_PLAIN}", id="triage.E004")


@register(Tags.security)
def ledger(**kwargs: Any) -> list[Error]:
    own, main = urlsplit(settings.LEDGER_URL), urlsplit(settings.HOME.database_url())
    if settings.LEDGER_URL and (own.hostname, own.port or 5432, own.path) == (
        main.hostname,
        main.port or 5432,
        main.path,
    ):
        reason = (
            "LANTERN_LEDGER_URL must name another database than DATABASE_URL, or a restore would undo it."
        )
        return [Error(reason, id="triage.E005")]
    return []


def _is_private(url: str) -> bool:
    parts = urlsplit(url)
    if parts.scheme == "http":
        return parts.hostname in LOOPBACK
    return parts.scheme == "https" and bool(parts.hostname)
