"""A post on its way in, and the limits on its fields, which the API and files share."""

from dataclasses import dataclass
from datetime import datetime

LONGEST_ID = 255
PRINTABLE = r"^[^\x00-\x1f\x7f]+$"
LONGEST_LINK = 2000
LINK = r"^(?i:https?)://[^\x00-\x20\x7f]+$"
COUNTS_BELOW = 2**31


@dataclass(slots=True)
class IncomingPost:
    id: str
    member: str
    text: str
    created_at: datetime
    title: str = ""
    edited_at: datetime | None = None
    thread: str = ""
    reply_to: str = ""
    url: str = ""
    likes: int | None = None
    shares: int | None = None
