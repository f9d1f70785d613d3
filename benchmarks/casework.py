"""Times a moderator's pages, the API and the timers on generated rows, in a database of its own.

python -m benchmarks.casework [--posts 100000]

One member in 20 posts has an open case, and the first member has 5,000 more posts.
"""

import argparse
import itertools
import json

from benchmarks.harness import own_database, report
from benchmarks.oversight import fill

OPEN_CASES = """
UPDATE triage_case SET state = 'queued', closed_at = NULL, lead_id = id,
    deadline = now() + random() * interval '1 day',
    band = CASE level WHEN 'severe' THEN 1 WHEN 'moderate' THEN 2 ELSE 3 END, opened_at = now()
WHERE id IN (SELECT max(id) FROM triage_case GROUP BY member_id);
UPDATE triage_concern SET settled_by_id = NULL
WHERE case_id IN (SELECT id FROM triage_case WHERE state = 'queued');
UPDATE triage_post SET member_id = 1 WHERE id <= 5000;
UPDATE triage_score SET member_id = 1 WHERE id <= 5000;
SELECT setval('triage_post_id_seq', max(id)), setval('triage_revision_id_seq', max(id)) FROM triage_post;
ANALYZE
"""


def measure() -> None:
    from django.db import connection
    from django.test import Client
    from django.utils import timezone

    from triage.actions import deadlines, forums
    from triage.models import Case, Forum, User
    from triage.selectors import queue

    with connection.cursor() as cursor:
        cursor.execute(OPEN_CASES)
    client, ids = Client(SERVER_NAME="localhost"), itertools.count()
    client.force_login(User.objects.get(username="moderator"))
    token = {"Authorization": f"Bearer {forums.issue_token(forum=Forum.objects.get(pk=1))}"}

    def ask(method: str, url: str, body: str = "") -> None:
        assert client.generic(method, url, body, "application/json", headers=token).status_code < 400

    def send(count: int) -> None:
        post = {"member": "2", "text": "Some words. " * 40, "created_at": timezone.now().isoformat()}
        ask(
            "POST",
            "/api/v1/posts",
            json.dumps({"posts": [{"id": f"n{next(ids)}", **post} for _ in range(count)]}),
        )

    print(f"{Case.objects.queued().count():,} open cases")
    usual, long = (Case.objects.queued().get(member=member).pk for member in (2, 1))
    pages = {
        "queue": "/queue/",
        "queue, filtered to nothing": "/queue/?topic=ocd",
        "the list's refresh": "/queue/rows/",
        "the banners' refresh": "/status/",
        "case": f"/cases/{usual}/",
        "case of the member with most posts": f"/cases/{long}/",
        "that member's history": "/members/1/",
    }
    for name, url in pages.items():
        report(name, lambda url=url: ask("GET", url), times=9)
    report("next", lambda: ask("POST", "/queue/next/"), times=9)
    report("one run of the timers", lambda: [step() for step in deadlines.STEPS], times=9)
    report("queue_list's query", queue.listing)
    report("API, 1 post", lambda: send(1), times=9)
    report("API, 500 posts", lambda: send(500))
    report("erasing the member with most posts", lambda: ask("DELETE", "/api/v1/members/1"), times=1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--posts", type=int, default=100_000)
    with own_database():
        fill(parser.parse_args().posts, audit_rows=1000)
        measure()


if __name__ == "__main__":
    main()
