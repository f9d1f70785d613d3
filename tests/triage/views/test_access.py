"""Every URL, as every role. What is expected follows from the path alone, never from the view."""

import re

import pytest
from django.test import Client
from django.urls import URLResolver, get_resolver

from tests.factories import decide, make_user, post
from triage.models import Alert, Outcome, Role

EVERYONE = {"moderator", "clinician", "forum admin", "site admin"}
WHO_MAY = [
    (r"admin/site/", {"site admin"}),
    (r"admin/", {"forum admin", "site admin"}),
    (r"clinic/", {"clinician"}),
    (r"(queue|cases|members)/", {"moderator", "clinician"}),
    (r"(status/|preferences/|pages/|$)", EVERYONE),
]
OWN_CREDENTIALS = r"(api/v1/|accounts/|hooks/|me/$|healthz$)"


def routes(patterns=None, prefix=""):
    for each in patterns or get_resolver().url_patterns:
        if isinstance(each, URLResolver):
            yield from routes(each.url_patterns, prefix + str(each.pattern)) if each.url_patterns else ()
        else:
            yield prefix + str(each.pattern)


STAFF_ROUTES = [route for route in routes() if not re.match(OWN_CREDENTIALS, route)]


@pytest.fixture
def ids(forum, moderator):
    decision = decide(post(forum, "SEVERE marker"), moderator, Outcome.ESCALATE, note="marker")
    return {
        "case_id": decision.case_id,
        "decision_id": decision.pk,
        "member_id": decision.case.member_id,
        "alert_id": Alert.objects.get().pk,
        "forum_id": forum.pk,
    }


def url(route, ids):
    return "/" + re.sub(r"<(?:\w+:)?(\w+)>", lambda name: str(ids.get(name[1], 999_999)), route)


def test_every_url_admits_just_its_roles(ids, forum, moderator, clinician, admin, signed_in):
    users = {"moderator": moderator, "clinician": clinician, "site admin": admin}
    users["forum admin"] = make_user("flo", Role.ADMIN, forum)
    clients = {role: signed_in(user) for role, user in users.items()}
    assert len(STAFF_ROUTES) > 25
    for route in STAFF_ROUTES:
        allowed = next(roles for prefix, roles in WHO_MAY if re.match(prefix, route))
        for method in ("get", "post"):
            stranger = getattr(Client(), method)(url(route, ids))
            assert stranger.headers.get("Location", "").startswith("/accounts/login/"), (route, method)
            for role, client in clients.items():
                reply = getattr(client, method)(url(route, ids))
                assert (reply.status_code == 403) == (role not in allowed), (route, method, role)
                assert "no-store" in reply["Cache-Control"]
                if "admin" in role and not reply.streaming:
                    assert b"marker" not in reply.content, (route, method, role)


@pytest.mark.parametrize("role", list(Role))
def test_staff_of_another_forum_see_and_change_nothing(ids, other_forum, signed_in, role):
    client = signed_in(make_user("otto", role, other_forum))
    for route in STAFF_ROUTES:
        for method in ("get", "post"):
            reply = getattr(client, method)(url(route, ids))
            body = b"".join(reply.streaming_content) if reply.streaming else reply.content
            assert not re.search(rb"marker|\bash\b|Harbour", body), (route, method)
            if "<" in route and "pulse" not in route:
                assert reply.status_code in (403, 404, 405), (route, method)
    assert Alert.objects.get().acknowledged_at is None


def test_the_api_takes_no_staff_session(admin, signed_in):
    api = [
        route for route in routes() if route.startswith("api/v1/") and route[7:] not in ("", "openapi.json")
    ]
    for route in api:
        replies = {
            signed_in(admin).generic(method, url(route, {})).status_code
            for method in ("POST", "PUT", "DELETE")
        }
        assert replies - {405} == {401}, route
