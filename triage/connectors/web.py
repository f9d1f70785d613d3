"""One request to a forum: to its configured address alone, within limits of time and size."""

import json
import time
from dataclasses import dataclass
from datetime import timedelta
from typing import Any
from urllib.parse import urlsplit

import urllib3
from urllib3.exceptions import ConnectTimeoutError, HTTPError, InvalidHeader, SSLError

from triage.errors import Refused

CONNECT_SECONDS = 5
ANSWER_SECONDS = 15.0
LARGEST_ANSWER = 32 * 1024 * 1024
USUAL_PAUSE = timedelta(minutes=1)
LONGEST_PAUSE = timedelta(hours=1)

_pool = urllib3.PoolManager(retries=False, maxsize=4)


class Unavailable(Exception):
    """There is no usable answer. The message is fit to show to staff."""


class NotReached(Unavailable):
    """The request certainly had no effect."""


class Busy(NotReached):
    def __init__(self, wait: timedelta) -> None:
        super().__init__("The forum is taking no more requests for the moment.")
        self.wait = wait


@dataclass(frozen=True)
class Answer:
    status: int
    location: str
    data: Any
    """The body, or None if it is not JSON."""

    def field(self, name: str) -> Any:
        return self.data.get(name) if isinstance(self.data, dict) else None

    def unusable(self) -> Unavailable:
        if 300 <= self.status < 400:
            return Unavailable("The address redirects elsewhere, and Lantern follows no redirect.")
        if self.status in (401, 403):
            return Unavailable(f"The forum refused Lantern’s credentials (HTTP {self.status}).")
        return Unavailable(f"The forum’s answer was not one that Lantern expects (HTTP {self.status}).")


def checked_address(address: str) -> str:
    """Keys and members' words travel to it, so it is encrypted unless it is this machine."""
    try:
        parts = urlsplit(address)
        well_formed = bool(parts.hostname) and parts.port != 0 and bool(urllib3.util.parse_url(address).host)
    except ValueError:
        well_formed = False
    if not well_formed:
        raise Refused("Enter a whole address, such as https://forum.example.org.")
    local = parts.hostname in ("127.0.0.1", "::1", "localhost")
    if parts.scheme != "https" and not (local and parts.scheme == "http"):
        raise Refused("The address must start with https://.")
    if "@" in parts.netloc or "?" in address or "#" in address:
        raise Refused("The address cannot hold a user name, a password, a ? or a #.")
    return address


def request(method: str, url: str, headers: dict[str, str], body: bytes | None = None) -> Answer:
    deadline = time.monotonic() + ANSWER_SECONDS
    headers = {"Accept": "application/json", "User-Agent": "Lantern", **headers}
    if body is not None:
        # A kept connection that the forum has closed would leave it unsure whether the body arrived.
        headers |= {"Content-Type": "application/json", "Connection": "close"}
    pool = _pool if body is None else urllib3.PoolManager(retries=False)
    timeout = urllib3.Timeout(connect=CONNECT_SECONDS, read=ANSWER_SECONDS)
    try:
        with pool.urlopen(
            method, url, headers=headers, body=body, redirect=False, preload_content=False, timeout=timeout
        ) as response:
            if response.status == 429:
                raise Busy(_pause(response.headers.get("Retry-After", "")))
            content = _read(response, deadline)
    except ConnectTimeoutError:
        raise NotReached("The forum could not be reached.") from None
    except SSLError:
        raise Unavailable("The encrypted connection failed. Check the forum’s certificate.") from None
    except HTTPError:
        raise Unavailable("The forum did not answer in time.") from None
    try:
        data = json.loads(content)
    except (ValueError, RecursionError):
        data = None
    return Answer(response.status, response.headers.get("Location", ""), data)


def _read(response: urllib3.BaseHTTPResponse, deadline: float) -> bytearray:
    content = bytearray()
    while chunk := response.read1(1 << 16):
        content += chunk
        if len(content) > LARGEST_ANSWER:
            raise Unavailable("The forum’s answer was too large.")
        if time.monotonic() > deadline:
            raise Unavailable("The forum did not answer in time.")
    return content


def _pause(retry_after: str) -> timedelta:
    try:
        seconds = urllib3.Retry().parse_retry_after(retry_after)
    except InvalidHeader:
        return USUAL_PAUSE
    return timedelta(seconds=min(max(seconds, 1), LONGEST_PAUSE.total_seconds()))
