from collections.abc import Iterator
from itertools import chain, islice

from django.db.models import QuerySet

from triage.models import User
from triage.models.imports import Import
from triage.selectors.access import scoped
from triage.text import import_reports


def imports_of(user: User) -> QuerySet[Import]:
    return scoped(Import.objects.select_related("forum", "started_by"), user)


def omissions(upload: Import) -> list[import_reports.Omission]:
    first = {}
    for reason in upload.counts.keys() - import_reports.KEPT.keys():
        batches = upload.left_out.filter(reason=reason).values_list("numbers", flat=True)
        numbers = chain.from_iterable(batches[: import_reports.SHOWN])
        first[reason] = list(islice(numbers, import_reports.SHOWN))
    return import_reports.omissions(upload.counts, first)


def left_out(upload: Import) -> Iterator[tuple[str, list[int]]]:
    return upload.left_out.values_list("reason", "numbers").iterator(50)
