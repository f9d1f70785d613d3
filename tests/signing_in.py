"""What a person, their phone and their organisation's identity provider do at sign-in."""

import base64
import hashlib
import json
import re
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlencode, urlsplit

import jwt
from allauth.mfa.totp.internal.auth import TOTP, generate_totp_secret
from cryptography.hazmat.primitives.hashes import SHA1
from cryptography.hazmat.primitives.twofactor import totp

from tests.factories import PASSWORD
from triage.models import AuditEntry

NEW_PASSWORD = "gulls over the quiet pier"


def sign_in(client, login, password=PASSWORD, **options):
    return client.post("/accounts/login/", {"login": login, "password": password}, **options)


def is_in(client):
    return client.get("/preferences/").status_code == 200


def give_phone(user):
    """Enrols an authenticator app, and returns its secret."""
    secret = generate_totp_secret()
    TOTP.activate(user, secret)
    return secret


def code_now(secret):
    return totp.TOTP(base64.b32decode(secret), 6, SHA1(), 30).generate(time.time()).decode()


def shown(reply, element_id):
    return re.search(rf'id="{element_id}">([^<]*)<', reply.text)[1]


def audited(event):
    return list(AuditEntry.objects.filter(event=event).order_by("pk").values_list("details", flat=True))


@contextmanager
def identity_provider(settings):
    """Points Lantern at a loopback provider that vouches for `claims`. `token` alters only its ID token."""
    state = SimpleNamespace(claims={}, token={}, down=False, asked=None)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            url = urlsplit(self.path)
            if state.down:
                self.send_error(503)
            elif url.path == "/authorize":
                state.asked = dict(parse_qsl(url.query))
                answer = urlencode({"code": "the-code", "state": state.asked["state"]})
                self.send_response(302)
                self.send_header("Location", f"{state.asked['redirect_uri']}?{answer}")
                self.end_headers()
            elif url.path == "/userinfo":
                self.reply(state.claims)
            else:
                paths = {"authorization": "authorize", "token": "token", "userinfo": "userinfo"}
                endpoints = {f"{name}_endpoint": f"{issuer}/{path}" for name, path in paths.items()}
                self.reply({"issuer": issuer, "jwks_uri": f"{issuer}/keys", **endpoints})

        def do_POST(self):
            form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
            digest = hashlib.sha256(form["code_verifier"].encode()).digest()
            challenge = base64.urlsafe_b64encode(digest).decode().rstrip("=")
            if (form["client_secret"], challenge) != ("client secret", state.asked["code_challenge"]):
                return self.send_error(400)
            token = {"iss": issuer, "aud": "lantern", "exp": time.time() + 60, **state.claims, **state.token}
            return self.reply({"access_token": "access", "id_token": jwt.encode(token, "k" * 32)})

        def reply(self, body):
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

        def log_message(self, *args):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        issuer = f"http://127.0.0.1:{server.server_port}"
        settings.OIDC_ISSUER, settings.OIDC_NAME = issuer, "Harbour Trust"
        settings.OIDC_CLIENT_ID, settings.OIDC_CLIENT_SECRET = "lantern", "client secret"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield state
        finally:
            server.shutdown()
