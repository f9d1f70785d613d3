"""Keyed hashes and encryption, under secrets that are kept outside the database."""

import base64
import hashlib
from functools import cache

from cryptography.fernet import Fernet
from django.conf import settings

_LASTING = ("audit", "digest", "encryption", "tombstone")


@cache
def _key(purpose: str) -> bytes:
    return hashlib.sha256(settings.HOME.secret(f"{purpose}_key").encode()).digest()


def keyed_hash(purpose: str, *parts: str) -> str:
    message = "\0".join(parts).encode(errors="surrogatepass")
    return hashlib.blake2b(message, key=_key(purpose), digest_size=20).hexdigest()


def cipher() -> Fernet:
    return Fernet(base64.urlsafe_b64encode(_key("encryption")))


def stream_key() -> bytes:
    """For what is too large to encrypt in one piece: backups and uploads."""
    return hashlib.blake2b(b"stream", key=_key("encryption"), digest_size=32).digest()


def fingerprints() -> dict[str, str]:
    """Of the keys that what is stored depends on."""
    return {purpose: _fingerprint(purpose) for purpose in _LASTING}


def _fingerprint(purpose: str) -> str:
    # Personalised, so that no text that anyone sends has the same hash.
    return hashlib.blake2b(key=_key(purpose), person=b"fingerprint", digest_size=20).hexdigest()
