"""The paging service that the team's channel points to."""

import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

OVERDUE = "A severe case is overdue"


class Pager(ThreadingHTTPServer):
    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Request)
        self.received: set[int] = set()
        """The ids of the alerts."""
        self.stalling, self.stalled, self.hang_up = threading.Event(), threading.Event(), threading.Event()
        """While `stalling`, an overdue case's page gets no answer, and does not count as received."""


class _Request(BaseHTTPRequestHandler):
    server: Pager

    def do_POST(self) -> None:
        message = self.rfile.read(int(self.headers["Content-Length"])).decode()
        if self.server.stalling.is_set() and OVERDUE in message:
            self.server.stalled.set()
            self.server.hang_up.wait(60)
            return
        self.server.received.update(map(int, re.findall(r"/pages/(\d+)/", message)))
        self.send_response(204)
        self.end_headers()

    def log_message(self, *arguments: Any) -> None:
        pass
