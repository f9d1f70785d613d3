"""A Lantern at work, with what a drill needs to disturb it and to look inside."""

import signal
from collections.abc import Callable, Collection
from typing import TypeVar

import requests
from django.contrib.auth.hashers import make_password
from django.db import DatabaseError, InterfaceError, connection
from django.db.models import QuerySet
from django.utils import timezone
from prometheus_client.parser import text_string_to_metric_families
from prometheus_client.samples import Sample

from drills import forum, staff, traps
from drills.deployment import Deployment
from drills.pager import Pager
from drills.servers import START_SECONDS
from drills.size import Size
from drills.waiting import Patience
from lantern.locks import ProcessLock
from triage.actions import consent, forums, site
from triage.models import Alert, Case, Cause, Forum, Reading, Revision, Role, User

T = TypeVar("T")
UNATTENDED = 4
"""Severe cases in a forum that no moderator reads, for a drill to make overdue."""


class Scene:
    def __init__(self, deployment: Deployment, size: Size, pager: Pager, patience: Patience) -> None:
        self.deployment, self.pager, self._patience = deployment, pager, patience
        self.busy, self.quiet = forums.add_forum(name="Harbour"), forums.add_forum(name="Night")
        self.forum = self._open(self.busy, size.posts // 5)
        self.night = self._open(self.quiet, UNATTENDED)
        self.unscorable: set[str] = set()
        """The ids of the posts that a trap keeps the model from reading."""

        password = make_password(staff.PASSWORD)
        admin = User.objects.create(username="admin", role=Role.ADMIN, all_forums=True, password=password)
        site.add_channel(actor=admin, label="Team", user=None, url=f"json://127.0.0.1:{pager.server_port}")
        self.admin, self.shift = staff.Browser(deployment.url, admin.username), staff.Shift()
        self.moderators = []
        for number in range(size.moderators):
            name = f"{forum.MARKED_NAME}.{number}"
            User.objects.create(username=name, role=Role.MODERATOR, password=password).forums.add(self.busy)
            self.moderators.append(staff.Moderator(deployment.url, name, self.shift, size.reading_seconds))

    def _open(self, row: Forum, members: int) -> forum.Forum:
        ids = list(map(forum.member, range(members)))
        consent.grant_from_file(forum=row, member_ids=ids)
        return forum.Forum(self.deployment.url, forums.issue_token(forum=row), ids, self._patience)

    def newcomer(self, name: str) -> str:
        """A member whose case, and whose lock, no other part of the drill touches."""
        consent.grant_from_file(forum=self.busy, member_ids=[forum.member(name)])
        return forum.member(name)

    def wait_for(self, what: str, condition: Callable[[], T | None], seconds: float | None = None) -> T:
        def despite_faults() -> T | None:
            try:
                return condition()
            except (DatabaseError, InterfaceError):
                connection.close()
            except requests.RequestException:
                pass
            return None

        return self._patience.wait_for(what, despite_faults, seconds)

    def start(self) -> None:
        for server in self.deployment.servers:
            server.start()
        self.wait_for("Lantern to start", self.is_well, START_SECONDS)
        self.night.send([self.night.write(forum.SEVERE, forum.member(n)) for n in range(UNATTENDED)])
        self.wait_for("the first cases", lambda: self._unattended().count() == UNATTENDED, START_SECONDS)

    def is_well(self) -> bool:
        workers = [sample.value for sample in self.metrics("lantern_worker_well")]
        expected = sum(role not in ("web", "beat") for role in self.deployment.roles())
        with forum.session() as client:
            return workers == [1] * expected and client.get(f"{self.deployment.url}/healthz", timeout=30).ok

    def scrape(self) -> str:
        token = {"Authorization": f"Bearer {self.deployment.dot_env['LANTERN_METRICS_TOKEN']}"}
        with forum.session() as client:
            return client.get(f"{self.deployment.url}/metrics", headers=token, timeout=30).text

    def metrics(self, name: str, **labels: str) -> list[Sample]:
        samples = [
            sample for family in text_string_to_metric_families(self.scrape()) for sample in family.samples
        ]
        return [each for each in samples if each.name == name and labels.items() <= each.labels.items()]

    def trap_post(self, trap: str, by: str | None = None) -> forum.Post:
        return self.forum.write(f"{forum.HARMLESS} {traps.sentence(trap)}", by)

    def arm(self, trap: str) -> None:
        (self.deployment.traps / f"{trap}.armed").touch()

    def caught_in(self, trap: str) -> int:
        """The id of the process."""
        found = self.wait_for(
            f"the trap {trap}", lambda: list(self.deployment.traps.glob(f"{trap}.caught.*"))
        )
        return int(found[0].suffix[1:])

    def stall_a_scorer(self, trap: str) -> tuple[int, list[str]]:
        """Returns the worker's process id, and the post that it is stuck on."""
        self.arm(f"model-{trap}")
        ids = self.forum.send([self.trap_post(trap)])
        return self.caught_in(f"model-{trap}"), ids

    def kill(self, role: str, pid: int | None = None) -> None:
        """kill -9, and then waits for Lantern to replace the process."""
        doomed = {each: each.pid() for each in self.deployment.processes(role) if pid in (None, each.pid())}
        for process in doomed:
            process.send(signal.SIGKILL)
        for process, killed in doomed.items():
            self.await_restart(role, process, killed)

    def await_restart(
        self, role: str, process: ProcessLock, old: int | None, seconds: float | None = None
    ) -> None:
        self.wait_for(f"{role} to be restarted", lambda: process.pid() not in (None, old), seconds)

    def revisions(self, ids: Collection[str]) -> QuerySet[Revision]:
        return Revision.objects.filter(post__forum=self.busy, post__external_id__in=ids)

    def await_reading(self, what: str, ids: Collection[str]) -> None:
        read = self.revisions(ids).exclude(reading=Reading.PENDING)
        self.wait_for(what, lambda: read.count() >= len(ids))

    def _unattended(self) -> QuerySet[Case]:
        return Case.objects.filter(forum=self.quiet, band=1, deadline__gt=timezone.now())

    def make_a_case_overdue(self) -> int:
        """Stands in for a quarter of an hour in which nobody reads it."""
        case = self._unattended().latest("pk").pk
        Case.objects.filter(pk=case).update(deadline=timezone.now())
        return case

    def await_page(self, what: str, case: int) -> None:
        alerts = Alert.objects.filter(case=case, cause=Cause.SEVERE_OVERDUE).values_list("pk", flat=True)
        self.wait_for(what, lambda: self.pager.received.intersection(alerts.all()))
