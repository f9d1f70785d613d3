"""Pages of rows, newest first, that start from a known row and so cost the same at any depth."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db.models import QuerySet


@dataclass
class Slice:
    rows: list[Any]
    newer: bool
    older: bool


def older_than(rows: QuerySet[Any], at: datetime, pk: int) -> QuerySet[Any]:
    return rows.filter(at__lte=at).exclude(at=at, pk__gte=pk).order_by("-at", "-pk")


def page(rows: QuerySet[Any], size: int, *, before: int | None = None, after: int | None = None) -> Slice:
    """The rows next to the one with the id `before` or `after`. If that has gone, the newest."""
    pk = before or after
    at = rows.model.objects.filter(pk=pk).values_list("at", flat=True).first() if pk else None
    if at and before:
        found = list(older_than(rows, at, before)[: size + 1])
        return Slice(found[:size], newer=True, older=len(found) > size)
    if at and after:
        found = list(rows.filter(at__gte=at).exclude(at=at, pk__lte=after).order_by("at", "pk")[: size + 1])
        if len(found) > size:
            return Slice(found[:size][::-1], newer=True, older=True)
    found = list(rows.order_by("-at", "-pk")[: size + 1])
    return Slice(found[:size], newer=False, older=len(found) > size)
