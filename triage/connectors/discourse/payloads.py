"""The fields that Lantern reads. All others, e-mail addresses among them, are dropped in parsing."""

import re
from typing import Annotated

from pydantic import AwareDatetime, BaseModel, Field

Id = Annotated[int, Field(gt=-(2**62), lt=2**62)]
Name = Annotated[str, Field(min_length=1, max_length=255, pattern=r"^[^\x00-\x20,/]+$")]

REGULAR, STAFF_COLOUR = 1, 2
PRIVATE_MESSAGE = "private_message"
# What replaces a post that its author deleted is a short line in brackets, in the site's language.
_PLACEHOLDER = re.compile(r"[(（][^\n]{1,150}[)）]")


class Post(BaseModel):
    id: Id
    user_id: Id | None = None
    raw: str | None = None
    created_at: AwareDatetime
    updated_at: AwareDatetime
    version: int = 1
    post_number: Id
    reply_to_post_number: Id | None = None
    post_type: int
    user_deleted: bool | None = False
    deleted_at: AwareDatetime | None = None
    topic_id: Id
    topic_title: str | None = None
    topic_archetype: str | None = None
    category_id: Id | None = None

    @property
    def is_private(self) -> bool:
        """A whisper, a notice or a private message, which in a list shows only by having no category."""
        spoken = self.post_type in (REGULAR, STAFF_COLOUR)
        return not spoken or self.topic_archetype == PRIVATE_MESSAGE or self.category_id is None

    @property
    def may_be_placeholder(self) -> bool:
        """The edit that puts the placeholder in is announced before the post is marked as deleted."""
        return self.version > 1 and _PLACEHOLDER.fullmatch(self.raw or "") is not None


class Named(BaseModel):
    id: Id


class Topic(BaseModel):
    id: Id
    title: str = ""
    archetype: str
    category_id: Id | None = None
    deleted_at: AwareDatetime | None = None
    created_by: Named | None = None

    @property
    def is_private(self) -> bool:
        return self.archetype == PRIVATE_MESSAGE or self.category_id is None


class Category(BaseModel):
    id: Id
    name: str
    read_restricted: bool


class Group(BaseModel):
    id: Id
    name: Name
    automatic: bool
    public_admission: bool = False
    public_exit: bool = False
    user_count: int = 0


class GroupMember(BaseModel):
    id: Id
    username: Name
    added_at: AwareDatetime


class Meta(BaseModel):
    total: int


class Roster(BaseModel):
    members: list[GroupMember]
    meta: Meta


class User(BaseModel):
    id: Id
    username: Name
    groups: list[Named]

    def is_in(self, group_id: int) -> bool:
        return any(group.id == group_id for group in self.groups)


class Account(BaseModel):
    username: Name
    admin: bool


class Activity(BaseModel):
    """One post in a member's list of activity. The first post of a topic has no id there."""

    post_id: Id | None = None
    topic_id: Id
    post_number: Id
    created_at: AwareDatetime


class GroupUser(BaseModel):
    group_id: Id
    user_id: Id


class Hook(BaseModel):
    ping: str | None = None
    post: Post | None = None
    topic: Topic | None = None
    user: Named | None = None
    group_user: GroupUser | None = None
