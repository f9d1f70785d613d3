"""Requests that schemathesis makes up from the API's own description, valid and not."""

import pytest
import schemathesis
from hypothesis import given, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance, status_code_conformance

from tests.factories import grant, send
from triage.actions import forums
from triage.api.routes import api

CHECKS = [not_a_server_error, status_code_conformance, response_schema_conformance]
EXAMPLES = 10


@pytest.fixture
def token(transactional_db, forum):
    return forums.issue_token(forum=forum)


def test_every_answer_is_one_that_the_description_promises(live_server, forum, token):
    schema = schemathesis.openapi.from_url(f"{live_server.url}/api/v1/openapi.json")
    operations = [found.ok() for found in schema.get_all_operations()]
    assert len(operations) == sum(map(len, api.get_openapi_schema()["paths"].values()))

    def fuzz(operation):
        @settings(max_examples=EXAMPLES)
        @given(
            st.one_of([operation.as_strategy(generation_mode=mode) for mode in schemathesis.GenerationMode])
        )
        def check(case):
            # Made-up ids would stop at "no consent".
            posts = case.body.get("posts") if isinstance(case.body, dict) else None
            for post in posts if isinstance(posts, list) else ():
                if isinstance(post, dict):
                    post["member"] = "ash"
            case.call_and_validate(headers={"Authorization": f"Bearer {token}"}, checks=CHECKS)

        check()

    grant(forum, "ash")
    send(forum, "words", id="0")
    for operation in operations:
        fuzz(operation)
