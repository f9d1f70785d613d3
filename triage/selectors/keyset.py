"""Pages of rows that start from a known row, and so cost the same at any depth."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from django.db.models import F, Field, Func, QuerySet, Value
from django.db.models.lookups import GreaterThan, LessThan


class Order(NamedTuple):
    keys: tuple[Any, ...]
    """Expressions that are never null, and that together tell any two rows apart."""
    descending: bool = False

    def sort(self, rows: QuerySet[Any]) -> QuerySet[Any]:
        return rows.order_by(*(key.desc() if self.descending else key.asc() for key in self.keys))

    def past(self, rows: QuerySet[Any], place: tuple[Any, ...]) -> QuerySet[Any]:
        """The rows, in order, that follow the one whose keys have these values."""
        beyond = LessThan if self.descending else GreaterThan
        return self.sort(rows.filter(beyond(_row(*self.keys), _row(*map(Value, place)))))


def _row(*values: Any) -> Func:
    return Func(*values, function="ROW", output_field=Field())


NEWEST_FIRST = Order((F("at"), F("pk")), descending=True)


@dataclass
class Slice:
    rows: list[Any]
    has_previous: bool
    has_next: bool


def page(
    rows: QuerySet[Any],
    size: int,
    order: Order = NEWEST_FIRST,
    *,
    following: int | None = None,
    preceding: int | None = None,
    known: QuerySet[Any] | None = None,
) -> Slice:
    """The rows next to the one with the id `following` or `preceding`. If that has gone, the first page.

    That row may have left `rows`, so it is looked up among `known`, or else in its whole table.
    """
    pk, known = following or preceding, rows.model.objects.all() if known is None else known
    place = known.filter(pk=pk).values_list(*order.keys).first() if pk else None
    if place and None not in place:
        if following and (found := list(order.past(rows, place)[: size + 1])):
            return Slice(found[:size], has_previous=True, has_next=len(found) > size)
        backwards = order._replace(descending=not order.descending)
        if not following and len(found := list(backwards.past(rows, place)[: size + 1])) > size:
            return Slice(found[:size][::-1], has_previous=True, has_next=True)
    return first_page(list(order.sort(rows)[: size + 1]), size)


def first_page(found: list[Any], size: int) -> Slice:
    """From the first rows, with one more than fit if there is one."""
    return Slice(found[:size], has_previous=False, has_next=len(found) > size)
