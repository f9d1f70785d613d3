"""What the API takes and gives."""

from datetime import UTC, datetime
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    Field,
    StrictBool,
    StringConstraints,
    ValidationError,
    WithJsonSchema,
)

from triage.actions.consent import Consent
from triage.actions.intake import Receipt
from triage.incoming import COUNTS_BELOW, LINK, LONGEST_ID, LONGEST_LINK, PRINTABLE, IncomingPost

MAX_POSTS = 500


def _as_string(value: Any) -> Any:
    return str(value) if type(value) is int else value


def _words(value: Any) -> str:
    # Pydantic's own str refuses a lone surrogate, and a post must not be lost for one.
    if not isinstance(value, str):
        raise ValueError("must be a string")
    return value


def _in_utc_unless_stated(moment: datetime) -> datetime:
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


Id = Annotated[
    str,
    StringConstraints(min_length=1, max_length=LONGEST_ID, pattern=PRINTABLE),
    BeforeValidator(_as_string),
]
Words = Annotated[Any, AfterValidator(_words), WithJsonSchema({"type": "string"})]
Moment = Annotated[datetime, AfterValidator(_in_utc_unless_stated)]
Count = Annotated[int, Field(ge=0, lt=COUNTS_BELOW)]
Link = Annotated[str, StringConstraints(max_length=LONGEST_LINK, pattern=LINK)]


class PostIn(BaseModel):
    id: Id
    member: Id
    text: Words
    created_at: Moment
    title: Words | None = None
    edited_at: Moment | None = None
    thread: Id | None = None
    reply_to: Id | None = None
    url: Link | None = None
    likes: Count | None = None
    shares: Count | None = None


# A post is worth keeping without these.
DISPENSABLE = frozenset({"thread", "reply_to", "url", "likes", "shares"})


def parse_post(raw: Any) -> tuple[IncomingPost | None, list[str]]:
    """The post, if it can be kept, and what was wrong with it. No message repeats a value."""
    if not isinstance(raw, dict):
        return None, ["A post must be a JSON object."]
    given = {name: raw[name] for name in PostIn.model_fields if raw.get(name) is not None}
    given = {name: value for name, value in given.items() if value != "" or name in ("id", "member", "text")}
    try:
        post, problems = PostIn.model_validate(given), {}
    except ValidationError as error:
        problems = {str(found["loc"][0]): _plainly(found) for found in error.errors(include_input=False)}
        if not problems.keys() <= DISPENSABLE:
            return None, [f"{name}: {problem}" for name, problem in problems.items()]
        post = PostIn.model_validate({name: value for name, value in given.items() if name not in problems})
    fields = {name: value for name, value in post if value is not None}
    return IncomingPost(**fields), [f"{name} was left out: {problem}" for name, problem in problems.items()]


def _plainly(error: Any) -> str:
    if error["type"] == "string_pattern_mismatch":
        return (
            "must be an http or https address"
            if error["loc"][0] == "url"
            else "must have no control characters"
        )
    return error["msg"].removeprefix("Value error, ")


class PostsIn(BaseModel):
    # Each post is checked on its own, so that one bad post cannot take the batch with it.
    posts: list[Annotated[Any, WithJsonSchema(PostIn.model_json_schema())]] = Field(max_length=MAX_POSTS)


class PostOut(BaseModel):
    id: str | None = None
    outcome: Receipt | Literal["invalid"]
    error: str | None = None
    warnings: list[str] | None = None


class PostsOut(BaseModel):
    posts: list[PostOut]


class ConsentIn(BaseModel):
    granted: StrictBool | None = Field(None, description="Needed, unless `training` is sent alone.")
    training: StrictBool | None = Field(
        None, description="Whether models may learn from their posts. Left out, it stays as it is."
    )
    policy_version: Annotated[Id, Field(max_length=100)] | None = Field(
        None, description="Needed for a grant."
    )
    at: Moment | None = None
    name: Id | None = Field(
        None, description="What staff see, and what quotes call the member, if not the id."
    )


class ConsentOut(BaseModel):
    outcome: Consent | None = None
    training: Consent | Literal["no_consent"] | None = None


class LinkOut(BaseModel):
    url: str
    expires_at: datetime


class Problem(BaseModel):
    detail: str
