"""Time and memory of `import_posts`, against a bare COPY of the same rows into the same indexed tables.

    python benchmarks/imports.py [--posts 1000000]

It uses a home and a database of its own. The import is timed as a user runs it: start-up, both passes over
the file, and the consent list. The COPY is given finished rows, and members who are already there.
"""

import argparse
import csv
import hashlib
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path
from random import Random

import psycopg

sys.path.insert(0, str(Path(__file__).parents[1]))

from lantern import postgres
from lantern.home import SOURCE, Home

SMALL = 10_000
POSTS_A_MEMBER = 50
FIELDS = ("id", "member", "text", "created_at")
WORDS = 'I the and to it not today, week slept work friend really again don’t café "fine" thanks. better'
TABLES = {
    "triage_post": "id, forum_id, member_id, external_id, thread, reply_to, url, created_at",
    "triage_revision": "post_id, number, title, text, digest, received_at, live, reading, attempts, surfaced",
}


def posts(count: int) -> Iterator[tuple[str, str, str, str]]:
    """About 300 characters each, and a fifth of them in two paragraphs."""
    random, start = Random(1), datetime(2020, 1, 1, tzinfo=UTC)
    sentences = [" ".join(random.choices(WORDS.split(), k=random.randint(5, 50))) for _ in range(2000)]
    for number in range(count):
        text = (" " if number % 5 else "\n\n").join(random.choices(sentences, k=2))
        member = f"member{random.randrange(max(count // POSTS_A_MEMBER, 1))}"
        yield f"post{number}", member, text, (start + timedelta(minutes=number)).isoformat()


def write_file(path: Path, count: int) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        if path.suffix == ".jsonl":
            file.writelines(json.dumps(dict(zip(FIELDS, post, strict=True))) + "\n" for post in posts(count))
        else:
            csv.writer(file).writerow(FIELDS)
            csv.writer(file).writerows(posts(count))


def manage(*arguments: object) -> tuple[float, float]:
    """Seconds, and peak resident memory in MB."""
    started = time.perf_counter()
    process = subprocess.Popen(
        [sys.executable, "-m", "lantern", *map(str, arguments)], cwd=SOURCE, stdout=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{arguments[0]} failed.")
    return time.perf_counter() - started, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


class Bench:
    def __init__(self, folder: Path, database: psycopg.Connection) -> None:
        self.folder, self.database = folder, database

    def _import(self, kind: str, count: int, members: int) -> tuple[float, float]:
        file, consent = self.folder / f"posts.{kind}", self.folder / "consent.txt"
        write_file(file, count)
        consent.write_text("".join(f"member{number}\n" for number in range(members)))
        self.database.execute("TRUNCATE triage_member CASCADE")
        self.database.execute("CHECKPOINT")
        return manage("import_posts", file, "--source", "Bench", "--consent", consent)

    def lantern(self, kind: str, count: int) -> tuple[float, float]:
        measured = self._import(kind, count, max(count // POSTS_A_MEMBER, 1))
        self._expect(count)
        return measured

    def bare_copy(self, count: int) -> float:
        self._import("csv", 0, max(count // POSTS_A_MEMBER, 1))
        found = self.database.execute("SELECT external_id, forum_id, id FROM triage_member")
        members = {member: f"{forum}\t{pk}" for member, forum, pk in found}
        post_file, revision_file = (self.folder / table for table in TABLES)
        with (
            post_file.open("w", encoding="utf-8") as post_rows,
            revision_file.open("w", encoding="utf-8") as rows,
        ):
            for pk, (post_id, member, text, at) in enumerate(posts(count), 1):
                digest, escaped = hashlib.sha1(text.encode()).hexdigest(), text.replace("\n", "\\n")
                post_rows.write(f"{pk}\t{members[member]}\t{post_id}\t\t\t\t{at}\n")
                rows.write(f"{pk}\t1\t\t{escaped}\t{digest}\t{at}\tf\tpending\t0\tf\n")
        self.database.execute("CHECKPOINT")
        started = time.perf_counter()
        with self.database.transaction(), self.database.cursor() as cursor:
            for table, columns in TABLES.items():
                with (
                    cursor.copy(f"COPY {table} ({columns}) FROM STDIN") as copy,
                    (self.folder / table).open("rb") as file,
                ):
                    while block := file.read(2**20):
                        copy.write(block)
        seconds = time.perf_counter() - started
        self._expect(count)
        return seconds

    def _expect(self, count: int) -> None:
        if self.database.execute("SELECT count(*) FROM triage_revision").fetchone() != (count,):
            raise SystemExit("Not every post was stored.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--posts", type=int, default=1_000_000)
    count = parser.parse_args().posts
    with tempfile.TemporaryDirectory(prefix="lantern-bench-") as scratch:
        home = Home(Path(scratch) / "home")
        for name in ("DATABASE_URL", "CELERY_BROKER_URL"):
            os.environ.pop(name, None)
        os.environ.update(home.environment())
        with postgres.running(home), psycopg.connect(home.database_url(), autocommit=True) as database:
            manage("source_add", "Bench")
            bench = Bench(Path(scratch), database)
            bare = bench.bare_copy(count)
            print(
                f"{count:,} posts, {os.cpu_count()} cores. Bare COPY: {bare:.1f} s. "
                f"Load average {os.getloadavg()[0]:.1f}",
                flush=True,
            )
            for kind in ("csv", "jsonl"):
                _, small = bench.lantern(kind, SMALL)
                seconds, memory = bench.lantern(kind, count)
                print(
                    f"{kind}: {seconds:.1f} s, {seconds / bare:.1f} times COPY. {memory:.0f} MB, "
                    f"{memory / small:.2f} times the {small:.0f} MB of {SMALL:,} posts. "
                    f"Load average {os.getloadavg()[0]:.1f}",
                    flush=True,
                )


if __name__ == "__main__":
    main()
