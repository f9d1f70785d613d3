"""Each safeguard, how to take it out from outside, and how its drill must then fail."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from drills.traps import change


@dataclass(frozen=True)
class Safeguard:
    drill: str
    failure: str
    """Words that the drill's failure must have, so that no other trouble passes for it."""
    module: str
    name: str
    how: Callable[[Any], Any]

    def take_out(self) -> None:
        change(self.module, self.name, self.how)


def _for_ever(original: Any) -> timedelta:
    return timedelta(days=1)


def _always(answer: Any) -> Callable[[Any], Any]:
    return lambda original: lambda *arguments, **named: answer


def _reply_first(accept_posts: Callable[..., Any]) -> Callable[..., Any]:
    def accept(**arguments: Any) -> list[str]:
        threading.Timer(3, accept_posts, kwargs=arguments).start()
        return ["accepted"] * len(arguments["posts"])

    return accept


def _audit_later(record: Callable[..., None]) -> Callable[..., None]:
    def later(event: str, **fields: Any) -> None:
        if event == "case_decided":
            threading.Timer(20, record, [event], fields).start()
        else:
            record(event, **fields)

    return later


def _ignore_the_holder(take_claim: Callable[..., None]) -> Callable[..., None]:
    def take(case: Any, user: Any) -> None:
        case.claimed_by = None
        take_claim(case, user)

    return take


def _whole_batch(batch: Any) -> Callable[..., list[int]]:
    return lambda candidates, *room: [candidate[0] for candidate in candidates]


def _only_new_imports(work: Callable[[], None]) -> Callable[[], None]:
    def work_if_new() -> None:
        from triage.models.imports import Import

        if Import.objects.filter(stage="waiting").exists():
            work()

    return work_if_new


_SCORING = "triage.actions.scoring"
SAFEGUARDS = {
    "commit-before-reply": Safeguard(
        "kill-web", "posts were lost", "triage.actions.intake", "accept_posts", _reply_first
    ),
    "audit-in-the-transaction": Safeguard(
        "kill-web", "have no audit row", "triage.actions.audit", "record", _audit_later
    ),
    "one-claim": Safeguard(
        "kill-web", "held by two people", "triage.actions.claims", "take_claim", _ignore_the_holder
    ),
    "leases-expire": Safeguard("kill-scoring", "dead workers' posts", _SCORING, "LEASE", _for_ever),
    "pages-are-retried": Safeguard(
        "kill-timers", "page that was cut off", "triage.actions.deliveries", "LEASE", _for_ever
    ),
    "imports-resume": Safeguard(
        "kill-chores", "import to finish", "triage.actions.uploads", "work", _only_new_imports
    ),
    "restarts": Safeguard(
        "kill-others", "to be restarted", "lantern.supervisor", "Watched.check", _always(None)
    ),
    "standby-sweeps": Safeguard("stop-redis", "with Redis down", "worker.standby", "_sweep", _always(None)),
    "wake-ups-are-resent": Safeguard(
        "flush-redis", "wake-ups to flow", "triage.jobs", "LOST_AFTER", _for_ever
    ),
    "repeats-are-known": Safeguard(
        "repeat-messages", "posts were doubled", "triage.actions.intake", "_is_repeat", _always(False)
    ),
    "attempts-are-counted": Safeguard(
        "poison-post", "to be given up", _SCORING, "MAX_ATTEMPTS", lambda _: 30_000
    ),
    "failed-batches-split": Safeguard("out-of-memory", "were not scored", _SCORING, "_batch", _whole_batch),
    "progress-is-watched": Safeguard(
        "hang-scoring", "hung worker to show", "worker.vitals", "slowest", _always(None)
    ),
    "hung-workers-are-killed": Safeguard(
        "freeze-timers", "to be restarted", "lantern.heartbeat", "Heartbeat.missed", _always(False)
    ),
    "reconnecting": Safeguard(
        "restart-postgres",
        "after PostgreSQL",
        "django.db.backends.base.base",
        "BaseDatabaseWrapper.close",
        _always(None),
    ),
}
