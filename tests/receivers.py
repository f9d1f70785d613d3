"""Loopback servers that stand where a mail server and a chat service would."""

import socket
import threading
from contextlib import contextmanager
from email import message_from_bytes, policy
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

from aiosmtpd.controller import Controller


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def mail_server():
    """Yields `port` and `messages`."""
    messages = []

    class Handler:
        async def handle_DATA(self, server, session, envelope):
            messages.append(message_from_bytes(envelope.content, policy=policy.default))
            return "250 OK"

    controller = Controller(Handler(), hostname="127.0.0.1", port=free_port(), server_hostname="localhost")
    controller.start()
    try:
        yield SimpleNamespace(port=controller.port, messages=messages)
    finally:
        controller.stop()


@contextmanager
def web_server():
    """Yields `address`, the `bodies` that it has accepted, and the `status` that it answers with."""
    state = SimpleNamespace(bodies=[], status=200)

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
            if state.status == 200:
                state.bodies.append(body)
            self.send_response(state.status)
            self.end_headers()

        do_GET = do_POST

        def log_message(self, *args):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        state.address = f"127.0.0.1:{server.server_port}"
        try:
            yield state
        finally:
            server.shutdown()
