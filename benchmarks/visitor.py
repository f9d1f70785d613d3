"""A member of staff who opens pages of a generated database, through Django's test client."""

from dataclasses import dataclass
from datetime import timedelta

from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from benchmarks import generated
from classifiers.contract import STRESSOR_CATEGORIES, TOPICS
from triage.models import Case, User
from triage.selectors.queue import PAGE


class Visitor:
    def __init__(self, user: str, posts: int) -> None:
        self.database = generated.database(posts)
        generated.use(self.database)
        self.client = Client(SERVER_NAME="localhost")
        # Its days and hours are not those of the tallies, and its clocks change.
        self.client.cookies["zone"] = "America/New_York"
        self.client.force_login(User.objects.get(username=user))
        queued = Case.objects.queued().filter(forum=1)
        recent = queued.exclude(member=1).latest("pk")
        self.places = {
            "case": recent.pk,
            "member": recent.member_id,
            "prolific_case": queued.get(member=1).pk,
            "late_case": queued.reverse()[PAGE].pk,
            "common_topic": TOPICS[0],
            "rare_topic": TOPICS[-1],
            "common_stressor": STRESSOR_CATEGORIES[0],
            "long_ago": timezone.localdate() - timedelta(days=300),
        }

    def visit(self, url: str) -> "Visit":
        """The address may start with a method. The first visit, which fills caches, is made here."""
        method, _, path = url.format(**self.places).rpartition(" ")
        visit = Visit(self, method or "GET", path)
        visit()
        return visit


@dataclass
class Visit:
    visitor: Visitor
    method: str
    path: str

    def __call__(self) -> None:
        generated.use(self.visitor.database)
        status = self.visitor.client.generic(self.method, self.path).status_code
        if status != (200 if self.method == "GET" else 302):
            raise SystemExit(f"{self.path} answered {status}.")

    def queries(self) -> int:
        """The fewest of three visits: only now and then is a session saved, or a blind review drawn."""
        counts = []
        for _ in range(3):
            with CaptureQueriesContext(self.visitor.database) as made:
                self()
            counts.append(len(made))
        return min(counts)
