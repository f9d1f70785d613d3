"""One invented member in depth: months of posts, a change in them, a linked account and a picture."""

import json
from datetime import datetime, time, timedelta
from importlib.resources import files
from io import BytesIO
from itertools import cycle
from typing import Any

from PIL import Image, ImageDraw, ImageOps

STORY = json.loads(files("triage.demo").joinpath("history.json").read_text(encoding="utf-8"))
Post = dict[str, Any]


def forum_posts(now: datetime) -> list[Post]:
    """By day and answered for months, then by night and unanswered."""
    member, posts = STORY["member"], []
    for written, (other, answer) in zip(STORY["answered"], cycle(STORY["answers"])):
        post = _post(member, written, now)
        later = post["created_at"] + timedelta(minutes=50)
        reply = {"id": f"re-{post['id']}", "member": other, "text": answer, "created_at": later}
        posts += [post, {**reply, "reply_to": post["id"]}]
    return posts + [_post(member, written, now) for written in STORY["unanswered"]]


def posts_with_image(now: datetime) -> list[Post]:
    return [
        {**post, "id": f"{post['member']}-image", "created_at": now - timedelta(hours=post["hours_ago"])}
        for post in STORY["with_image"]
    ]


def tweets(now: datetime) -> list[Post]:
    return [_post(STORY["linked"]["member"], written, now) for written in STORY["linked"]["posts"]]


def _post(member: str, written: Post, now: datetime) -> Post:
    day = now.date() - timedelta(days=written["days_ago"])
    at = datetime.combine(day, time.fromisoformat(written["at"]), now.tzinfo)
    return {"id": f"{member}-{day}", "member": member, "text": written["text"], "created_at": at}


def estuary() -> bytes:
    """A drawing of a sunrise over water."""
    gradient = Image.linear_gradient("L")
    picture = ImageOps.colorize(
        gradient.resize((720, 480)), "#6f93b8", "#fff0d0", mid="#f6c99a", midpoint=150
    )
    draw = ImageDraw.Draw(picture)
    draw.circle((450, 290), 52, "#fff3cf")
    draw.polygon([(0, 300), (0, 250), (110, 232), (230, 270), (340, 300)], "#5b6f78")
    picture.paste(ImageOps.colorize(gradient.resize((720, 180)), "#9db4c0", "#3f6378"), (0, 300))
    for row in range(8):
        draw.line([(400 + 5 * row, 312 + 16 * row), (500 - 5 * row, 312 + 16 * row)], "#f9e3b4", 3)
    for x, y in ((180, 110), (230, 85), (262, 128)):
        draw.line([(x - 12, y - 6), (x, y), (x + 12, y - 7)], "#34424c", 3)
    picture.save(file := BytesIO(), "PNG")
    return file.getvalue()
