"""The member page. All of it comes from the accounts that it is given, and from no others."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from django.db.models import Q
from django.utils import timezone

from classifiers.contract import FEWEST_POSTS, SIGNAL_SHOWN
from triage.models import Case, Member, Reading, Revision
from triage.models.histories import Digested, Due, Signal, Sweep
from triage.selectors import posts, profiles, timeline
from triage.selectors.posts import ShownPost
from triage.text import changes

LATEST_POSTS = 5
CASES_SHOWN = 5
POSTS_A_PAGE = 50
MAY_LAG_BY = 10
"""Posts. With more still to score or digest, the timeline and the notes could mislead, and are held back."""


@dataclass(frozen=True)
class Window:
    days: int
    posts: int
    flagged: float | None = None
    urgent: float | None = None

    @property
    def reads_as(self) -> str:
        if self.flagged is None or self.urgent is None:
            return "too_few" if self.posts < FEWEST_POSTS else "failed"
        if self.urgent >= SIGNAL_SHOWN:
            return "urgent"
        return "flagged" if self.flagged >= SIGNAL_SHOWN else "neither"


@dataclass(frozen=True)
class Past:
    """What the history worker has made, of which no part is a member's words."""

    timeline: timeline.Timeline | None
    notes: list[changes.Note] | None
    windows: list[Window]


@dataclass(frozen=True)
class MemberFile:
    posts: int
    first_post_at: datetime | None
    profile: list[profiles.ProfilePost]
    summary: list[profiles.Sentence]
    latest: list[ShownPost]
    cases: list[Case]
    open_case: Case | None


def member_file(accounts: Sequence[Member]) -> MemberFile:
    readable, profile = posts.readable_posts(*accounts), profiles.short_profile(accounts)
    cases = Case.objects.filter(member__in=accounts).select_related("forum")
    return MemberFile(
        posts=readable.count(),
        first_post_at=readable.values_list("created_at", flat=True).last(),
        profile=profile,
        summary=profiles.summary(profile),
        latest=posts.shown_of(accounts, list(readable.values_list("pk", flat=True)[:LATEST_POSTS])),
        cases=list(cases.order_by("-opened_at")[:CASES_SHOWN]),
        open_case=cases.open().filter(member=accounts[0]).first(),
    )


def past(accounts: Sequence[Member]) -> Past | None:
    """None while the worker has yet to catch up. The notes compare the first account with itself alone."""
    model = Sweep.objects.values("model")
    signal = Signal.objects.filter(accounts=sorted(each.pk for each in accounts), model__in=model).first()
    digested = Digested.objects.filter(member__in=accounts, model__in=model).count() == len(accounts)
    undigested = Due.objects.filter(member__in=accounts).exclude(post=None)
    unscored = Revision.objects.filter(post__member__in=accounts, reading=Reading.PENDING)
    behind = undigested[MAY_LAG_BY:].exists() or unscored[MAY_LAG_BY:].exists()
    now = timezone.now()
    if signal is None or behind or not digested or (signal.ages_at and signal.ages_at <= now):
        return None
    notes = changes.notes(timeline.days_of(accounts[0], now), now)
    return Past(timeline.timeline(accounts), notes, [Window(**window) for window in signal.windows])


class Place(NamedTuple):
    post: int
    page: int


def place_of(accounts: Sequence[Member], post: int | None, before: datetime | None) -> Place | None:
    """Where in the whole history a post stands, or the last post before a time."""
    readable = posts.readable_posts(*accounts)
    found = (readable.filter(created_at__lt=before) if before else readable.filter(pk=post or 0)).first()
    if found is None:
        return None
    newer = Q(created_at__gt=found.created_at) | Q(created_at=found.created_at, pk__gt=found.pk)
    return Place(found.pk, readable.filter(newer).count() // POSTS_A_PAGE + 1)
