"""A small HTTP server on loopback that can be told to misbehave."""

import json
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit


@dataclass
class Request:
    method: str
    path: str
    query: dict
    headers: dict
    body: bytes


DROP = "drop"
"""Closes the connection without an answer."""
DROP_AFTER = "drop after"
"""Does the work, and then closes the connection without an answer."""
OUTAGE = (502, "<h1>Bad gateway</h1>")


class Loopback:
    """Subclasses give `answer(request)`, which returns (status, body) or (status, body, headers)."""

    def __init__(self):
        self.requests, self.faults = [], []
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), self._handler())
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=[0.005], daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self._server.shutdown()
        self._server.server_close()

    def fail(self, fault, path="", *, method="", times=10**6):
        """`fault` is an answer, DROP, DROP_AFTER, or a function to call before answering as usual."""
        self.faults.append([fault, path, method, times])

    def recover(self):
        self.faults.clear()

    def _respond(self, request):
        self.requests.append(request)
        for entry in self.faults:
            fault, path, method, times = entry
            if times and request.path.startswith(path) and method in ("", request.method):
                entry[3] -= 1
                if callable(fault):
                    fault()
                    break
                if fault == DROP_AFTER:
                    self.answer(request)
                return None if fault in (DROP, DROP_AFTER) else fault
        return self.answer(request)

    def _handler(self):
        respond = self._respond

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                url, body = urlsplit(self.path), self.rfile.read(int(self.headers.get("Content-Length", 0)))
                query = dict(parse_qsl(url.query))
                if answer := respond(Request(self.command, unquote(url.path), query, self.headers, body)):
                    status, content, *headers = answer
                    content = (content if isinstance(content, str) else json.dumps(content)).encode()
                    self.send_response(status)
                    for name, value in {"Content-Length": len(content), **dict(*headers)}.items():
                        self.send_header(name, value)
                    self.end_headers()
                    self.wfile.write(content)

            do_POST = do_GET

            def log_message(self, *args):
                pass

        return Handler
