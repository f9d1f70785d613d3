import json
from dataclasses import asdict
from typing import Annotated, Any

from django.conf import settings
from django.core.cache.backends.locmem import LocMemCache
from django.core.exceptions import RequestDataTooBig
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse
from ninja import NinjaAPI, Path, Status
from ninja.errors import HttpError, ValidationError
from ninja.security import HttpBearer
from ninja.throttling import AuthRateThrottle

from triage.actions import consent, intake, training_consent
from triage.actions.intake import Receipt
from triage.api import schemas
from triage.incoming import LONGEST_ID, PRINTABLE
from triage.models import Forum, Via
from triage.selectors import member_page
from triage.selectors.access import forum_with_token

ERRORS = {
    Receipt.NO_CONSENT: "The member has not consented, so nothing was stored.",
    Receipt.DELETED: "This post was deleted and erased, so nothing was stored.",
    Receipt.WRONG_MEMBER: "This id belongs to another member's post.",
}
PROBLEMS: dict[Any, Any] = {frozenset({400, 401, 413, 422, 429, 503}): schemas.Problem}

PathId = Annotated[str, Path(max_length=LONGEST_ID, pattern=PRINTABLE)]


class ForumRequest(HttpRequest):
    auth: Forum


class ForumToken(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> Forum | None:
        return forum_with_token(token)


class ForumThrottle(AuthRateThrottle):
    # In memory: counting in Postgres would cost more than the request.
    cache = LocMemCache("api", {})


api = NinjaAPI(
    title="Lantern", version="1", auth=ForumToken(), throttle=ForumThrottle("500/s"), docs_url=None
)


@api.post("/posts", response={200: schemas.PostsOut, **PROBLEMS}, exclude_none=True)
def send_posts(request: ForumRequest, body: schemas.PostsIn) -> dict[str, Any]:
    """Stores new and changed posts of consenting members. The reply gives each post's outcome, in order."""
    parsed = [schemas.parse_post(raw) for raw in body.posts]
    receipts = iter(intake.accept_posts(forum=request.auth, posts=[post for post, _ in parsed if post]))
    outcomes = []
    for raw, (post, problems) in zip(body.posts, parsed, strict=True):
        if post:
            receipt = next(receipts)
            outcome = {
                "id": post.id,
                "outcome": receipt,
                "error": ERRORS.get(receipt),
                "warnings": problems or None,
            }
        else:
            outcome = {"id": _id_of(raw), "outcome": "invalid", "error": "; ".join(problems)}
        outcomes.append(outcome)
    return {"posts": outcomes}


def _id_of(raw: Any) -> str | None:
    given = raw.get("id") if isinstance(raw, dict) else None
    return str(given)[:LONGEST_ID] if isinstance(given, str | int) and str(given).isprintable() else None


@api.delete("/posts/{path:post_id}", response={204: None, **PROBLEMS})
def delete_post(request: ForumRequest, post_id: PathId) -> Status[None]:
    """Marks a post as deleted. It is erased once it has been scored and its case decided."""
    intake.delete_post(forum=request.auth, post_id=post_id)
    return Status(204, None)


@api.put(
    "/members/{path:member_id}/consent", response={200: schemas.ConsentOut, **PROBLEMS}, exclude_none=True
)
def set_consent(request: ForumRequest, member_id: PathId, body: schemas.ConsentIn) -> dict[str, Any]:
    """Records a grant or a withdrawal. A withdrawal erases the member."""
    if body.granted is None and body.training is None:
        raise HttpError(422, "granted: Field required")
    reply: dict[str, Any] = {}
    if body.granted is not None:
        reply["outcome"] = _change_consent(request.auth, member_id, body)
    if body.training is not None:
        reply["training"] = training_consent.choose(
            forum=request.auth, member_id=member_id, allowed=body.training, via=Via.FORUM, at=body.at
        )
    return reply


def _change_consent(forum: Forum, member_id: str, body: schemas.ConsentIn) -> consent.Consent:
    if not body.granted:
        return consent.withdraw(forum=forum, member_id=member_id, via=Via.FORUM, at=body.at)
    if not body.policy_version:
        raise HttpError(422, "policy_version: a grant must name the version of the policy that was agreed to")
    return consent.grant(
        forum=forum, member_id=member_id, policy_version=body.policy_version, at=body.at, name=body.name or ""
    )


@api.post("/member-links/{path:member_id}", response={200: schemas.LinkOut, **PROBLEMS})
def member_link(request: ForumRequest, member_id: PathId) -> dict[str, Any]:
    """A link to the member's own page. Give it only to that member, once they have signed in to the forum."""
    return asdict(member_page.link_for(consent.member_key(request.auth, member_id)))


@api.delete("/members/{path:member_id}", response={204: None, **PROBLEMS})
def erase_member(request: ForumRequest, member_id: PathId) -> Status[None]:
    """Withdraws the member's consent now, and erases them."""
    consent.withdraw(forum=request.auth, member_id=member_id, via=Via.FORUM)
    return Status(204, None)


def _problem(request: HttpRequest, status: int, detail: str) -> HttpResponse:
    return api.create_response(request, {"detail": detail}, status=status)


@api.exception_handler(ValidationError)
def invalid(request: HttpRequest, error: ValidationError) -> HttpResponse:
    found = [
        f"{'.'.join(map(str, each['loc'][2:] or each['loc'][1:]))}: {each['msg']}" for each in error.errors
    ]
    return _problem(request, 422, "; ".join(found))


@api.exception_handler(HttpError)
def refused(request: HttpRequest, error: HttpError) -> HttpResponse:
    cause = error.__cause__
    if isinstance(cause, RequestDataTooBig):
        return too_big(request, cause)
    if isinstance(cause, json.JSONDecodeError):
        return _problem(request, 400, f"The body is not JSON: {cause.msg} at character {cause.pos}.")
    if isinstance(cause, RecursionError | UnicodeDecodeError):
        return _problem(request, 400, "The body must be UTF-8 JSON, nested no more than a few hundred deep.")
    return _problem(request, error.status_code, str(error))


@api.exception_handler(RequestDataTooBig)
def too_big(request: HttpRequest, error: RequestDataTooBig) -> HttpResponse:
    limit = settings.DATA_UPLOAD_MAX_MEMORY_SIZE // 2**20
    return _problem(request, 413, f"The body is over {limit} MB. Send fewer posts at a time.")


@api.exception_handler(OperationalError)
@api.exception_handler(InterfaceError)
def unavailable(request: HttpRequest, error: Exception) -> HttpResponse:
    response = _problem(request, 503, "The database did not answer. Send the request again.")
    response["Retry-After"] = "5"
    return response
