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


def _is_private(url: str) -> bool:
    parts = urlsplit(url)
    if parts.scheme == "http":
        return parts.hostname in LOOPBACK
    return parts.scheme == "https" and bool(parts.hostname)
