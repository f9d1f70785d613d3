"""Small files of posts, and what Lantern reads from them."""

import io
import json
import zipfile

from triage.connectors.files import posts
from triage.connectors.files.options import Options
from triage.connectors.files.rows import Fault

AT = "2024-03-14T09:30:00Z"
HEADER = "id,member,text,created_at\n"


def table(*rows):
    """A clean CSV file, from (id, member, text) or (id, member, text, date)."""
    return HEADER + "".join(",".join(map(str, (*row, AT)[:4])) + "\n" for row in rows)


def json_lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def zipped(members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return packed.getvalue()


def script(kind, entries):
    return f"window.YTD.{kind}.part0 = {json.dumps(entries, indent=2)}"


def tweet(number, text, **fields):
    return {
        "id_str": str(number),
        "full_text": text,
        "created_at": "Thu Mar 14 09:30:00 +0000 2024",
        **fields,
    }


def x_archive(*tweets, **others):
    account = script("account", [{"account": {"accountId": "4242", "username": "ash_x"}}])
    own = script("tweets", [{"tweet": each} for each in tweets])
    return zipped({"data/account.js": account, "data/tweets.js": own, **others})


def save(folder, content, name="posts"):
    path = folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


class Read:
    """`posts` that can be kept, and `faults` by the number of their row."""

    def __init__(self, folder, content, **options):
        self.file = posts.check(save(folder, content), Options(**options))
        rows = list(self.file.posts("owner" if self.file.source.owner is not None else ""))
        self.posts = [row for _, row in rows if not isinstance(row, Fault)]
        self.faults = {number: row for number, row in rows if isinstance(row, Fault)}
        self.texts = [post.text for post in self.posts]
        self.ids = [post.id for post in self.posts]
