"""The settings as real processes read them from the environment."""

import json
import os
import subprocess
import sys

import pytest

from triage import checks

PROBE = """
import json, django
from django.conf import settings
from django.core.management import call_command
from django.test import Client
django.setup()
call_command("check", deploy=True, fail_level="DEBUG")
client = Client(headers={"Host": "127.0.0.1:8000"})
page = client.get("/accounts/login/", headers={"X-Forwarded-Proto": "https"})
print(json.dumps({
    "plain page": client.get("/accounts/login/").headers.get("Location"),
    "plain api": client.post("/api/v1/posts").status_code,
    "plain health": "database" in client.get("/healthz").json(),
    "proxied page": page.status_code,
    "secure cookies": [bool(page.cookies["csrftoken"]["secure"]), settings.SESSION_COOKIE_SECURE],
    "hsts": "Strict-Transport-Security" in page.headers,
    "totp": settings.REQUIRE_TOTP,
}))
"""


def run(tmp_path, code, **variables):
    environment = os.environ | {"LANTERN_HOME": str(tmp_path)} | variables
    return subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True, text=True)


@pytest.mark.parametrize("url", ["", "https://lantern.example"])
def test_the_deployment_check_is_clean_and_programs_are_never_redirected(tmp_path, url):
    done = run(tmp_path, PROBE, LANTERN_URL=url)
    assert f"no issues ({0 if url else 4} silenced)" in done.stdout, done.stderr
    assert json.loads(done.stdout.splitlines()[-1]) == {
        "plain page": f"{url}/accounts/login/" if url else None,
        "plain api": 401,
        "plain health": True,
        "proxied page": 200,
        "secure cookies": [bool(url)] * 2,
        "hsts": bool(url),
        "totp": True,
    }


def test_a_mistyped_switch_is_refused_and_not_taken_for_off(tmp_path):
    done = run(tmp_path, "import triage.settings", LANTERN_REQUIRE_TOTP="yes")
    assert "LANTERN_REQUIRE_TOTP must be a whole number from 0 to 1" in done.stderr


@pytest.mark.parametrize(
    ("name", "value", "faults"),
    [
        ("SITE_URL", "http://[::1]:8000", []),
        ("SITE_URL", "http://lantern.example", ["triage.E001"]),
        ("SITE_URL", "http://localhost.example", ["triage.E001"]),
        ("SITE_URL", "lantern.example", ["triage.E001"]),
        ("SITE_URL", "https://a.example/lantern", ["triage.E002"]),
        ("OIDC_ISSUER", "https://id.example", ["triage.E003"]),
        ("OIDC_ISSUER", "http://id.example", ["triage.E003", "triage.E004"]),
    ],
)
def test_an_unsafe_or_incomplete_address_trips_a_check(settings, name, value, faults):
    setattr(settings, name, value)
    assert [fault.id for fault in checks.addresses()] == faults
