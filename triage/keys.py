"""Keyed hashes and encryption, under secrets that are kept outside the database."""

import base64
import hashlib
from functools import cache

from cryptography.fernet import Fernet
from django.conf import settings


@cache
def _key(purpose: str) -> bytes:
    return hashlib.sha256(settings.HOME.secret(f"{purpose}_key").encode()).digest()


def keyed_hash(purpose: str, *parts: str) -> str:
    message = "\0".join(parts).encode(errors="surrogatepass")
    return hashlib.blake2b(message, key=_key(purpose), digest_size=20).hexdigest()


def cipher() -> Fernet:
    return Fernet(base64.urlsafe_b64encode(_key("encryption")))
