"""Reads environment variables, and names the one that is wrong."""

import os

from lantern.console import LaunchError


def number(name: str, default: int, allowed: range) -> int:
    given = os.environ.get(name) or str(default)
    if not (given.isdecimal() and int(given) in allowed):
        raise LaunchError(f"{name} must be a whole number from {allowed[0]} to {allowed[-1]}, not {given!r}.")
    return int(given)


def switch(name: str, default: bool) -> bool:
    return bool(number(name, int(default), range(2)))


def choice(name: str, *allowed: str) -> str:
    """The first is the default."""
    given = (os.environ.get(name) or allowed[0]).lower()
    if given not in allowed:
        raise LaunchError(f"{name} must be one of {', '.join(allowed)}, not {given!r}.")
    return given


def postgres_url(name: str) -> str:
    given = os.environ.get(name, "")
    if given and not given.startswith(("postgresql://", "postgres://")):
        raise LaunchError(f"{name} must look like postgresql://user:password@host/name.")
    return given


def secret(name: str) -> str:
    given = os.environ.get(name, "")
    if 0 < len(given) < 32:
        raise LaunchError(f"{name} must have at least 32 characters. Try `openssl rand -hex 32`.")
    return given
