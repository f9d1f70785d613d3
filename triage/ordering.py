"""The order of the queue, as pure functions, which the live queue and the staffing replay both run."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

from classifiers import contract
from triage.models import Case, Level, Site, Why
from triage.models.cases import BANDS, QUEUE_ORDER
from triage.text import quotes

SURE_CUT = 1 / 3
"""The share of its target that a wholly sure score takes off a deadline."""

_PRESSING = {why: place for place, why in enumerate(Why.values)}


@dataclass(frozen=True)
class Findings:
    """What the model made of a wording. `own` is None once it has failed too often."""

    own: contract.Result | None = None
    quoted: contract.Result | None = None

    @property
    def quote_is_alarming(self) -> bool:
        if self.quoted is None:
            return False
        urgent = self.quoted.level is not None and self.quoted.level.urgent
        return urgent or (self.quoted.other_at_risk or 0) >= contract.OTHER_AT_RISK


class Clock(NamedTuple):
    """What a concern adds to its case's rank."""

    why: str
    level: str
    since: datetime
    deadline: datetime | None


def findings_of(wordings: Mapping[int, tuple[str, str]], scorer: contract.Scorer) -> dict[int, Findings]:
    """For each title and text: scores the writer's own words, and what they quote apart from them."""
    posts = []
    for key, (title, text) in wordings.items():
        own, quoted = quotes.split(text)
        posts.append(contract.Post(f"own {key}", own, title))
        if quoted:
            posts.append(contract.Post(f"quoted {key}", quoted))
    results = {result.id: result for result in scorer.score(posts)} if posts else {}
    return {key: Findings(results.get(f"own {key}"), results.get(f"quoted {key}")) for key in wordings}


def why_it_matters(findings: Findings) -> tuple[Why, float] | None:
    """The reason for a person to read a live post, and how sure of it the model is, from 0 to 1."""
    own, quoted = findings.own, findings.quoted
    if own and own.level and own.level.urgent:
        probability = own.probabilities[Level.SEVERE] if own.level == Level.SEVERE else own.urgency or 0
        return Why(own.level), min(max(2 * probability - 1, 0), 1)
    if own is None or own.reason:
        return Why.NOT_SCORED, 0
    if (own.other_at_risk or 0) >= contract.OTHER_AT_RISK or findings.quote_is_alarming:
        return Why.OTHER_AT_RISK, 0
    if quoted and quoted.reason not in (None, contract.Reason.NO_WORDS):
        return Why.NOT_SCORED, 0
    if own.level == Level.LOW:
        return Why.LOW, 0
    return (Why.DISTRESS, 0) if (own.distress or 0) >= contract.DISTRESSED else None


def deadline(site: Site, why: Why, since: datetime, sureness: float = 0) -> datetime | None:
    target = site.target(BANDS[why])
    return since + target * (1 - SURE_CUT * sureness) if target else None


def place(case: Case, clocks: Sequence[Clock]) -> None:
    """Sets the case's rank from the clocks of its unsettled concerns. It does not save."""
    case.why = min((clock.why for clock in clocks), key=_PRESSING.__getitem__)
    case.band = BANDS[Why(case.why)]
    levels = [clock.level for clock in clocks if clock.level and case.why != Why.NOT_SCORED]
    case.level = max(levels, key=Level.values.index, default="")
    case.deadline = min((clock.deadline for clock in clocks if clock.deadline), default=None)
    case.waiting_since = min(clock.since for clock in clocks)


def queue_key(case: Case) -> tuple[Any, ...]:
    """Sorts cases as Postgres sorts the queue, with a missing value last."""
    return tuple((value is None, value) for name in QUEUE_ORDER for value in [getattr(case, name)])
