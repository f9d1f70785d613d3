"""What must hold after any fault. Each check returns what it found, or raises Failed."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Sized
from itertools import pairwise

from django.db.models import Count

from drills.forum import MARKED_NAME, MARKED_WORD
from drills.scene import Scene
from drills.waiting import Failed
from triage.models import Alert, AuditEntry, Concern, Decision, Event, Reading, Revision, Score
from triage.models.imports import FilePart
from triage.models.posts import URGENT_LEVELS


def _none(found: Sized, problem: str) -> None:
    if len(found):
        raise Failed(f"{len(found)} {problem}.")


def recovery(scene: Scene) -> str:
    scene.wait_for(
        "every post to be read", lambda: not Revision.objects.filter(reading=Reading.PENDING).exists()
    )
    scene.wait_for("/healthz and every worker to be well", scene.is_well)
    restarts = sum(sample.value for sample in scene.metrics("lantern_worker_restarts_total"))
    return f"Lantern is well again, after restarting its workers {restarts:g} times."


def posts(scene: Scene) -> str:
    forums = {scene.busy.pk: scene.forum, scene.quiet.pk: scene.night}
    sent = Counter(
        (pk, key, post["text"]) for pk, forum in forums.items() for key, post in forum.accepted.items()
    )
    stored = Counter(Revision.objects.values_list("post__forum", "post__external_id", "text"))
    _none(sent - stored, "accepted posts were lost")
    _none(stored - sent, "posts were doubled, or stored without being accepted")
    return f"{len(sent)} accepted posts are each stored once."


def scores(scene: Scene) -> str:
    readable = Revision.objects.exclude(pk__in=scene.revisions(scene.unscorable))
    counts = readable.annotate(count=Count("scores")).values_list("pk")
    _none(counts.filter(count=0), "readable posts were not scored")
    _none(counts.filter(count__gt=1), "posts have two scores")
    urgent = Score.objects.filter(level__in=URGENT_LEVELS).values("revision")
    concerns = Concern.objects.exclude(score=None).values("revision")
    _none(urgent.exclude(revision__in=concerns), "urgent posts reached no case")
    _none(concerns.annotate(count=Count("pk")).filter(count__gt=1), "posts were queued twice")
    return f"{readable.count()} have one score, and {len(scene.unscorable)} went to a person unscored."


def sharing(scene: Scene) -> str:
    logs = [server.log for server in scene.deployment.servers if server.log.name.startswith("scoring")]
    read = [sum(map(int, re.findall(r'"posts": (\d+)', log.read_text()))) for log in logs]
    _none([count for count in read if not count], "scoring workers read nothing")
    return f"The scoring workers read {' and '.join(map(str, read))} posts, retries included."


def claims(scene: Scene) -> str:
    by_case = defaultdict(list)
    for hold in sorted(scene.shift.holds, key=lambda hold: hold.since):
        by_case[hold.case].append(hold)
    overlaps = [a for holds in by_case.values() for a, b in pairwise(holds) if b.since < a.until]
    _none(overlaps, "cases were held by two people")

    # The log also shows the claims whose page never reached a moderator.
    holders: dict[int | None, int | None] = {}
    events = [Event.CASE_CLAIMED, Event.CASE_RELEASED, Event.CASE_DECIDED]
    for row in AuditEntry.objects.filter(event__in=events).order_by("pk"):
        if row.event != Event.CASE_CLAIMED:
            holders.pop(row.case_id, None)
        elif holders.setdefault(row.case_id, row.actor_id) != row.actor_id:
            raise Failed(f"By the audit log, case {row.case_id} was held by two people.")
    return (
        f"{len(scene.moderators)} moderators held {len(scene.shift.holds)} cases, never two at one, "
        f"despite {scene.shift.contested} tries."
    )


def decisions(scene: Scene) -> str:
    stored = Counter(Decision.objects.values_list("note", flat=True))
    _none(
        [note for note in scene.shift.saved if stored[note] != 1], "confirmed decisions were lost or doubled"
    )
    return f"{len(scene.shift.saved)} confirmed decisions are each stored once."


def pages(scene: Scene) -> str:
    escalated = Decision.objects.filter(outcome="escalate")
    _none(escalated.filter(case__alerts=None), "escalations raised no page")
    # Nobody acknowledges, so a page ends only with its cause.
    due = Alert.objects.filter(ended_at=None, deliveries__channel__isnull=False).values_list("pk", flat=True)
    scene.wait_for("every due page to arrive", lambda: scene.pager.received.issuperset(due.all()))
    return f"All {len(set(due))} due pages arrived."


def audit_log(scene: Scene) -> str:
    logged = AuditEntry.objects.filter(event=Event.CASE_DECIDED).values_list("details__decision", flat=True)
    _none(set(Decision.objects.values_list("pk", flat=True)) - set(logged), "decisions have no audit row")
    scene.wait_for(
        "the audit log to be sealed", lambda: not AuditEntry.objects.filter(position=None).exists()
    )
    verdict = scene.deployment.manage("lantern", "audit_verify")
    return f"audit_verify, from a machine of its own: {verdict.strip()}"


def privacy(scene: Scene) -> str:
    folder, marked = scene.deployment.folder, re.compile(f"{MARKED_WORD}|{MARKED_NAME}", re.IGNORECASE)
    files = [path for path in folder.rglob("*") if path.is_file()]
    _none(
        [path for path in files if marked.search(path.read_text(errors="replace"))],
        "files hold text or names",
    )
    _none(marked.findall(scene.scrape()), "metrics hold text or names")
    _none(FilePart.objects.values("pk"), "parts of an upload are left")
    lines = [line for server in scene.deployment.servers for line in server.log.read_text().splitlines()]
    _none([line for line in lines if not _is_json(line)], "log lines are not JSON")
    return f"No text or name is in the metrics, any home, or {len(lines)} lines of JSON logs."


def _is_json(line: str) -> bool:
    try:
        return "message" in json.loads(line)
    except ValueError:
        return False


def forks(scene: Scene) -> str:
    _none(list(scene.deployment.traps.glob("forked-*")), "or more processes forked after loading a model")
    return "No process forked after loading a model."


ALL = (recovery, posts, scores, sharing, claims, decisions, pages, audit_log, privacy, forks)
