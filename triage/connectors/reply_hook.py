"""The signed webhook through which a forum that is not Discourse sends replies."""

import json
from typing import Any
from uuid import UUID

from django.utils import timezone

from triage.connectors import web
from triage.connectors.signatures import signature


class Receiver:
    def __init__(self, url: str, secret: str) -> None:
        self.url, self.secret = url, secret

    def send(self, *, key: UUID, member: str, title: str, text: str) -> None:
        answer = self._post("reply.send", key, member=member, title=title, text=text)
        if 300 <= answer.status < 500:
            reason = answer.field("error")
            known = isinstance(reason, str) and reason
            raise web.NotReached(f"The forum refused it: {reason}" if known else str(answer.unusable()))
        # Any web page answers 200, so only these words count as delivery.
        if answer.status >= 300 or answer.field("sent") is not True:
            raise answer.unusable()

    def was_sent(self, key: UUID) -> bool:
        answer = self._post("reply.check", key)
        if answer.status != 200 or not isinstance(sent := answer.field("sent"), bool):
            raise answer.unusable()
        return sent

    def _post(self, event: str, key: UUID, **fields: Any) -> web.Answer:
        # The event and the time are inside the signed body, so neither can be changed in a replay.
        message = {"event": event, "key": str(key), "at": timezone.now().isoformat(), **fields}
        body = json.dumps(message).encode()
        return web.request("POST", self.url, {"X-Lantern-Signature": signature(self.secret, body)}, body)
