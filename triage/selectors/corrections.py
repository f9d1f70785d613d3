"""The stressors that stand: staff's where they have corrected a wording, and otherwise the model's."""

from collections.abc import Iterable
from typing import Any

from django.db.models.functions import Coalesce

from triage.models.corrections import Correction

Stressors = list[dict[str, Any]]

STANDING_STRESSORS = Coalesce("revision__correction__stressors", "stressors")
"""For a query on scores."""


def corrected_stressors(revision_ids: Iterable[int]) -> dict[int, Stressors]:
    """By revision, for those that have been corrected."""
    return dict(Correction.objects.filter(revision__in=revision_ids).values_list("revision", "stressors"))
