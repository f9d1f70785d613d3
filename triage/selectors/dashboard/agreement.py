"""How often the team left the model's level alone. Nothing here is ever counted by person."""

from dataclasses import dataclass

from django.db.models import Count, Exists, OuterRef, Q

from triage.models import Decision, Level, Outcome
from triage.selectors.dashboard.scope import Scope

_JUDGEMENTS = (Outcome.NO_ACTION, Outcome.RESPONDED, Outcome.WATCH, Outcome.ESCALATE)


@dataclass
class Agreement:
    level: Level
    kept: int = 0
    raised: int = 0
    lowered: int = 0
    no_action: int = 0

    @property
    def count(self) -> int:
        return self.kept + self.raised + self.lowered


def with_the_model(scope: Scope) -> list[Agreement]:
    """Counts each case's first standing judgement: a later one may have been shown a colleague's level."""
    judgement = Q(outcome__in=_JUDGEMENTS, reopened_at=None)
    earlier = Decision.objects.filter(case=OuterRef("case"), pk__lt=OuterRef("pk"))
    # A correction changes the level on screen only when the case stays open.
    raised = Q(outcome__in=[Outcome.PASS, Outcome.ESCALATE]) & ~Q(corrected_level="")
    first = Decision.objects.filter(judgement, ~Exists(earlier.filter(judgement | raised)))
    decisions = scope.rows(first.filter(**scope.during("at")).exclude(level=""), "case__forum")
    counts = decisions.values_list("level", "corrected_level").annotate(
        all=Count("pk"), no_action=Count("pk", filter=Q(outcome=Outcome.NO_ACTION))
    )
    rows = {level.value: Agreement(level) for level in reversed(Level)}
    for level, corrected, count, no_action in counts:
        row, change = rows[level], Level.values.index(corrected or level) - Level.values.index(level)
        row.no_action += no_action
        if change > 0:
            row.raised += count
        elif change < 0:
            row.lowered += count
        else:
            row.kept += count
    return [row for row in rows.values() if row.count]
