import json
import logging

import pytest
from django.db import IntegrityError, transaction

from triage.logs import TextlessFormatter
from triage.models import User


def logged(caplog):
    return "\n".join(map(TextlessFormatter().format, caplog.records))


def test_a_failed_constraint_is_logged_by_name_and_without_its_row(db, caplog):
    secret = "mar" + "ker"
    with pytest.raises(IntegrityError, match=secret) as failure, transaction.atomic():
        User.objects.create(username=secret, role="nonsense")
    logging.getLogger("triage").error("It failed.", exc_info=failure.value)
    assert "known_role" in logged(caplog)
    assert "test_logs.py" in logged(caplog)
    assert secret not in logged(caplog)


def test_a_request_is_logged_by_its_route_and_not_its_path(db, client, caplog):
    client.delete("/api/v1/members/marker")
    client.get("/marker")
    assert "401 for /api/v1/members/" in logged(caplog)
    assert "marker" not in logged(caplog)


def test_a_json_line_has_the_known_fields_and_nothing_that_an_error_says(db, client, caplog):
    secret = "mar" + "ker"
    client.delete(f"/api/v1/members/{secret}")
    try:
        raise ValueError(secret)
    except ValueError as error:
        logging.getLogger("worker").exception("It said %r.", error, extra={"job": "score", "data": secret})
    lines = list(map(TextlessFormatter(as_json=True).format, caplog.records))
    refusal, failure = map(json.loads, lines)
    assert (refusal["level"], refusal["status"]) == ("warning", 401)
    assert refusal["route"].startswith("/api/v1/members/<")
    assert (failure["job"], failure["error"]) == ("score", "ValueError")
    assert "test_logs.py" in failure["traceback"]
    assert secret not in "".join(lines)
