"""How often the team left the model's level alone. Nothing here is ever counted by person."""

from dataclasses import dataclass

from triage.models import Level, Outcome
from triage.models.tallies import Measure
from triage.selectors.dashboard import tallies
from triage.selectors.dashboard.scope import Scope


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
    rows = {level.value: Agreement(level) for level in reversed(Level)}
    for _, key, count, _ in tallies.sums(Measure.JUDGEMENTS, scope.forums, scope.whole):
        level, corrected, outcome = key.split(" ")
        row, change = rows[level], Level.values.index(corrected or level) - Level.values.index(level)
        row.no_action += count if outcome == Outcome.NO_ACTION else 0
        if change > 0:
            row.raised += count
        elif change < 0:
            row.lowered += count
        else:
            row.kept += count
    return [row for row in rows.values() if row.count]
