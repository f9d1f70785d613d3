"""Sets the team's verdicts against the number of posts, for each forum and language."""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import cached_property
from typing import Any

from django.db.models import Count, Sum
from django.utils import timezone

from triage.estimates import misses
from triage.estimates.misses import Estimate, Stratum, Verdicts
from triage.models import Forum, Level, Why
from triage.models.blind_reviews import BlindReview, VerdictCount
from triage.periods import utc_midnight
from triage.selectors.dashboard import tallies

SHIFT = timedelta(hours=8)
_RUSHED = (Why.SEVERE, Why.MODERATE, Why.OTHER_AT_RISK)
_QUEUED_AS: dict[str, str] = {
    Level.SEVERE: Why.SEVERE,
    Level.MODERATE: Why.MODERATE,
    Level.LOW: Why.LOW,
    Level.NONE: Why.DISTRESS,
}

Key = tuple[int, str]
"""A forum, and why its posts were queued."""


@dataclass
class Row:
    """The figures of one forum, one language, or all."""

    shifts: float
    posts: Counter[Key] = field(default_factory=Counter)
    verdicts: dict[Key, list[Verdicts]] = field(default_factory=lambda: defaultdict(list))
    picked: int = 0
    lapsed: int = 0
    waiting: int = 0

    @cached_property
    def strata(self) -> list[Stratum]:
        return [
            Stratum(self.posts[key], self.verdicts[key], key[1] in _RUSHED, key[1] == Why.SAMPLED)
            for key in sorted({*self.posts, *self.verdicts})
        ]

    @cached_property
    def missed(self) -> Estimate | None:
        return misses.share_missed(self.strata)

    @cached_property
    def false_alarms(self) -> Estimate | None:
        return misses.false_alarms(self.strata, self.shifts)

    @property
    def reviewed(self) -> int:
        return misses.judged(stratum for stratum in self.strata if stratum.sampled)

    @property
    def erased(self) -> int:
        """Before anyone had reviewed them."""
        return max(self.picked - self.reviewed - self.lapsed - self.waiting, 0)

    @property
    def found_in_review(self) -> int:
        return sum(each.urgent for s in self.strata if s.sampled for each in s.verdicts)

    @property
    def found_further_down(self) -> int:
        return sum(each.urgent for s in self.strata if not (s.sampled or s.rushed) for each in s.verdicts)

    @property
    def queued(self) -> int:
        return sum(max(s.posts, s.judged) for s in self.strata if not s.sampled)

    @property
    def decided(self) -> int:
        return misses.judged(stratum for stratum in self.strata if not stratum.sampled)


@dataclass
class Report:
    since: datetime
    whole: Row
    forums: dict[Forum, Row]
    languages: dict[str, Row]


def report(forum_ids: Collection[int], since: datetime) -> Report:
    """Covers the live posts scored from the start of that day in UTC."""
    since, now = utc_midnight(since), timezone.now()
    forums = Forum.objects.in_bulk(forum_ids)
    shifts = {pk: max((now - max(since, forum.created_at)) / SHIFT, 1) for pk, forum in forums.items()}
    whole, by_forum = Row(max(shifts.values(), default=1)), {pk: Row(shifts[pk]) for pk in forums}
    by_language: dict[str, Row] = defaultdict(lambda: Row(whole.shifts))

    def rows(forum: int, language: str) -> tuple[Row, ...]:
        return whole, by_forum[forum], by_language[language]

    for forum in forums:
        for kind, (posts,) in tallies.scores([forum], [since, utc_midnight(now) + timedelta(days=1)]).items():
            for row in rows(forum, kind.language) if kind.live else ():
                row.posts[forum, _QUEUED_AS[kind.level] if kind.queued else Why.SAMPLED] += posts

    counts = VerdictCount.objects.filter(forum__in=forums, day__gte=since.date(), unsupported=0)
    sums: list[Any] = [Sum(name) for name in ("sampled", "lapsed", "judged", "urgent", "false_alarms")]
    for each in counts.values("forum", "language", "level", "why", "chance").annotate(*sums):
        for row in rows(each["forum"], each["language"]):
            _add(row, dict(each))

    unreviewed = BlindReview.objects.filter(forum__in=forums, scored_at__gte=since, reviewed=False)
    for forum, language, waiting in unreviewed.values_list("forum", "score__language").annotate(Count("pk")):
        for row in rows(forum, language):
            row.waiting += waiting

    languages = sorted(by_language.items(), key=lambda item: -item[1].posts.total())
    return Report(since, whole, {forums[pk]: row for pk, row in by_forum.items()}, dict(languages))


def _add(row: Row, counts: dict[str, Any]) -> None:
    row.picked += counts["sampled__sum"]
    row.lapsed += counts["lapsed__sum"]
    if (judged := counts["judged__sum"]) > 0:
        forum, why = counts["forum"], counts["why"]
        found = Verdicts(counts["chance"], judged, counts["urgent__sum"], counts["false_alarms__sum"])
        row.verdicts[forum, why].append(found)
        # Posts are counted by level, but these are read far sooner than others of theirs.
        if why == Why.OTHER_AT_RISK:
            others = forum, _QUEUED_AS[counts["level"]]
            row.posts[others] = max(row.posts[others] - judged, 0)
            row.posts[forum, why] += judged
