"""Submissions and comments from Reddit's dumps."""

from typing import Any

from triage.connectors.files.rows import Fault, Values, unescaped, values

GONE = (None, "", "[deleted]", "[removed]")


def is_dumped(record: dict[str, Any]) -> bool:
    has_words = "body" in record or "selftext" in record or ("title" in record and "subreddit" in record)
    return "created_utc" in record and "author" in record and has_words


def post(record: dict[str, Any]) -> Values | Fault:
    if record.get("author") in GONE:
        return Fault.NO_AUTHOR
    is_submission = "title" in record or "selftext" in record
    title, text = record.get("title"), record.get("selftext" if is_submission else "body")
    if title in GONE and text in GONE:
        return Fault.NO_TEXT
    if record.get("id") in (None, ""):
        return Fault.BAD_ID
    # A comment and a submission can have the same id. Reddit's own prefixes tell them apart.
    prefix = "t3_" if is_submission else "t1_"
    post_id = prefix + str(record["id"]).removeprefix(prefix)
    edited, score, link = record.get("edited"), record.get("score"), record.get("permalink")
    return values(
        id=post_id,
        member=record["author"],
        text="" if text in GONE else unescaped(text),
        created_at=record.get("created_utc"),
        title="" if title in GONE else unescaped(title),
        edited_at=None if isinstance(edited, bool) else edited or None,
        thread=post_id if is_submission else record.get("link_id"),
        reply_to=record.get("parent_id"),
        url=f"https://www.reddit.com{link}" if str(link).startswith("/") else link,
        likes=max(score, 0) if isinstance(score, int) else None,
    )
