"""A candidate beside the live model, and what stands in the way of its promotion."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import NamedTuple

from django.utils import timezone

from triage.models import Level
from triage.models.posts import URGENT_LEVELS
from triage.models.registry import Bundle
from triage.selectors.registry import is_outdated

FEWEST_SEVERE = 10
FEWEST_SEVERE_MEMBERS = 5
FEWEST_NOT_URGENT = 20
FRESH_FOR = timedelta(hours=1)


class Read(NamedTuple):
    member: int
    level: str
    expected_rank: float
    live_level: str
    recent: bool
    team_level: str
    weight: float


class Pair(NamedTuple):
    live: float
    candidate: float


@dataclass(frozen=True)
class Comparison:
    judged: int
    severe: int
    severe_members: int
    not_urgent: int
    alerts: float
    """The judged posts that the live model calls urgent. A blind review counts for all that it stands for."""
    severe_at_those_alerts: Pair
    severe_called_urgent: Pair
    false_alarms: Pair
    same_level_as_team: Pair
    recent: int
    recent_called_urgent: Pair


def compare(reads: Sequence[Read]) -> Comparison:
    judged = [read for read in reads if read.team_level]
    severe = [read for read in judged if read.team_level == Level.SEVERE]
    not_urgent = [read for read in judged if read.team_level not in URGENT_LEVELS]
    recent = [read for read in reads if read.recent]
    alerts = sum(read.weight for read in judged if read.live_level in URGENT_LEVELS)
    found_live = sum(read.weight for read in severe if read.live_level in URGENT_LEVELS)
    return Comparison(
        judged=len(judged),
        severe=len(severe),
        severe_members=len({read.member for read in severe}),
        not_urgent=len(not_urgent),
        alerts=alerts,
        severe_at_those_alerts=Pair(round(found_live, 1), round(_severe_among_first(judged, alerts), 1)),
        severe_called_urgent=_called_urgent(severe),
        false_alarms=_called_urgent(not_urgent),
        same_level_as_team=Pair(
            sum(read.live_level == read.team_level for read in judged),
            sum(read.level == read.team_level for read in judged),
        ),
        recent=len(recent),
        recent_called_urgent=_called_urgent(recent),
    )


def _called_urgent(reads: Sequence[Read]) -> Pair:
    return Pair(
        sum(read.live_level in URGENT_LEVELS for read in reads),
        sum(read.level in URGENT_LEVELS for read in reads),
    )


def _severe_among_first(judged: Sequence[Read], alerts: float) -> float:
    """In the candidate's order. A tie goes against it, or a model that says the same of all would pass."""
    found = 0.0
    for read in sorted(
        judged, key=lambda r: (-Level.values.index(r.level), -r.expected_rank, r.team_level == Level.SEVERE)
    ):
        taken = min(read.weight, alerts)
        alerts -= taken
        found += taken * (read.team_level == Level.SEVERE)
    return found


def comparison(candidate: Bundle) -> Comparison | None:
    """None until both models have read the posts."""
    if candidate.compared_at is None:
        return None
    rows = candidate.shadow_scores.values_list("revision__post__member", *Read._fields[1:])
    return compare([Read(*row) for row in rows])


def obstacles(candidate: Bundle, found: Comparison | None) -> list[str]:
    """Why a bundle in shadow cannot be promoted. Empty if it can."""
    reasons = []
    if is_outdated(candidate):
        reasons.append("It learnt from posts that have since been erased or withdrawn.")
    if candidate.fails_hard_cases:
        reasons.append("It fails the check of hard cases.")
    if found is None or candidate.compared_at is None:
        return [*reasons, "It has not been compared with the live model yet."]
    if timezone.now() - candidate.compared_at > FRESH_FOR:
        reasons.append("The comparison is over an hour old. The training worker renews it when it is free.")
    if too_little := _too_little(found):
        return [*reasons, too_little]
    if found.severe_at_those_alerts.candidate < found.severe_at_those_alerts.live:
        reasons.append("At the same number of alerts, it finds fewer severe posts than the live model.")
    if found.severe_called_urgent.candidate < found.severe_called_urgent.live:
        reasons.append("It calls fewer of the severe posts urgent than the live model does.")
    return reasons


def _too_little(found: Comparison) -> str:
    if (
        found.severe >= FEWEST_SEVERE
        and found.severe_members >= FEWEST_SEVERE_MEMBERS
        and found.not_urgent >= FEWEST_NOT_URGENT
    ):
        return ""
    return (
        f"There is too little to tell. It takes {FEWEST_SEVERE} posts that the team judged severe, by "
        f"{FEWEST_SEVERE_MEMBERS} members whom neither model learnt from, and {FEWEST_NOT_URGENT} "
        f"that it judged not urgent. So far there are {found.severe} severe, by {found.severe_members} "
        f"members, and {found.not_urgent} not urgent."
    )
