"""A receiver of Lantern's reply webhook, written as docs/replies.md describes one."""

import hashlib
import hmac
import json

from tests.forums.loopback import Loopback


class ReplyReceiver(Loopback):
    secret = ""

    def __init__(self):
        super().__init__()
        self.messages = {}

    def answer(self, request):
        expected = "sha256=" + hmac.new(self.secret.encode(), request.body, hashlib.sha256).hexdigest()
        if request.headers["X-Lantern-Signature"] != expected:
            return 403, {}
        message = json.loads(request.body)
        if message["event"] == "reply.send":
            self.messages.setdefault(message["key"], message)
        return 200, {"sent": message["key"] in self.messages}
