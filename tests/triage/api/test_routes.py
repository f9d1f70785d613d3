import json

import pytest
from django.utils import timezone
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.factories import grant, post
from triage.actions import forums
from triage.models import ApiToken, Member, Post, Revision


@pytest.fixture
def token(forum):
    return forums.issue_token(forum=forum)


@pytest.fixture
def call(client, token):
    def send(method, path, body=None, token=token):
        data = body if isinstance(body, bytes) else json.dumps(body)
        headers = {"Authorization": f"Bearer {token}"}
        return client.generic(method, f"/api/v1/{path}", data, "application/json", headers=headers)

    return send


def a_post(**fields):
    return {"id": "1", "member": "ash", "text": "words", "created_at": timezone.now().isoformat(), **fields}


def test_a_token_is_stored_hashed_and_stops_working_when_revoked(call, token):
    assert token not in str(list(ApiToken.objects.values()))
    assert call("POST", "posts", {"posts": []}).status_code == 200
    forums.revoke_token(token=ApiToken.objects.get())
    assert [call("POST", "posts", {"posts": []}, token=t).status_code for t in (token, "", "é")] == [401] * 3


def test_consent_then_a_post_is_accepted_and_the_reply_has_no_score(call):
    assert call("POST", "posts", {"posts": [a_post()]}).json()["posts"][0]["outcome"] == "no_consent"
    assert call("PUT", "members/ash/consent", {"granted": True, "policy_version": "1"}).status_code == 200
    assert call("POST", "posts", {"posts": [a_post()]}).json() == {
        "posts": [{"id": "1", "outcome": "accepted"}]
    }


def test_each_bad_post_gets_its_own_error_and_the_rest_are_kept(call, forum):
    grant(forum)
    batch = [
        a_post(id=7),
        a_post(id="2", created_at="last Tuesday"),
        a_post(id="3", text=None),
        a_post(id="4", text=["secret"]),
        a_post(id="a\0b"),
        "secret",
        a_post(id="5", url="javascript:alert(1)", likes=-1, title=None),
    ]
    reply = call("POST", "posts", {"posts": batch})
    outcomes = reply.json()["posts"]
    assert [each["outcome"] for each in outcomes] == ["accepted", *["invalid"] * 5, "accepted"]
    assert [each["error"].split(":")[0] for each in outcomes[1:5]] == ["created_at", "text", "text", "id"]
    assert len(outcomes[-1]["warnings"]) == 2
    assert b"secret" not in reply.content
    assert list(Post.objects.order_by("pk").values_list("external_id", "url")) == [("7", ""), ("5", "")]


def test_nul_bytes_and_lone_surrogates_do_not_lose_a_post(call, forum):
    grant(forum)
    call("POST", "posts", {"posts": [a_post(text="a\0b\ud83dc", title="\udc00")]})
    assert Revision.objects.values_list("title", "text").get() == ("\ufffd", "a\ufffdb\ufffdc")


ODD_DATES = [
    "0001-01-01T00:00:00+23:00",
    "9999-12-31T23:59:59-23:00",
    "2027-01-01",
    "2027-02-30",
    0,
    1e30,
    -1e11,
]
VALUES = st.one_of(
    st.sampled_from([*ODD_DATES, None, True, "", "\0", "\ud800", "x" * 300, 2**70, [], {}, float("nan")]),
    st.text(max_size=5),
)
FIELDS = ["id", "member", "text", "created_at", "title", "edited_at", "thread", "reply_to", "url", "likes"]


@settings(max_examples=150)
@given(st.dictionaries(st.sampled_from(FIELDS), VALUES, max_size=2))
def test_no_odd_field_fails_the_batch(call, forum, fields):
    grant(forum)
    assert call("POST", "posts", {"posts": [a_post(**fields)]}).status_code == 200


@settings(max_examples=80)
@given(
    st.booleans(),
    st.dictionaries(st.sampled_from(["granted", "policy_version", "at", "name"]), VALUES, max_size=2),
)
def test_no_odd_consent_gives_a_500(call, granted, fields):
    body = {"granted": granted, "policy_version": "1", **fields}
    assert call("PUT", "members/ash/consent", body).status_code in (200, 422)


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        (b"{", 400, "not JSON"),
        (b'{"posts": ["\xff"]}', 400, "UTF-8"),
        (b"[" * 100_000, 400, "nested"),
        (b"[]", 422, "body"),
        (b"", 422, "body"),
        ({"posts": [a_post()] * 501}, 422, "500"),
        (b" " * (20 * 2**20 + 1), 413, "20 MB"),
    ],
    ids=["cut", "bytes", "deep", "list", "empty", "many", "large"],
)
def test_a_bad_body_is_refused_with_its_cause(call, body, status, cause):
    reply = call("POST", "posts", body)
    assert reply.status_code == status
    assert cause in reply.json()["detail"]


def test_ids_may_hold_slashes_and_other_scripts(call):
    call("PUT", "members/u%2F%E7%81%AF/consent", {"granted": True, "policy_version": "1"})
    assert Member.objects.get().external_id == "u/灯"
    assert call("DELETE", "members/u%2F%E7%81%AF").status_code == 204
    assert not Member.objects.exists()
    assert call("DELETE", "members/a%00b").status_code == 422


def test_a_token_reaches_only_its_own_forum(call, other_forum):
    post(other_forum, "fine", id="1")
    assert [call("DELETE", path).status_code for path in ("posts/1", "members/ash")] == [204, 204]
    assert Revision.objects.exists()


def test_the_openapi_document_describes_a_post(client):
    schemas = client.get("/api/v1/openapi.json").json()["components"]["schemas"]
    assert schemas["PostsIn"]["properties"]["posts"]["items"]["required"] == [
        "id",
        "member",
        "text",
        "created_at",
    ]
