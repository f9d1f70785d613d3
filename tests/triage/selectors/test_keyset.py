from datetime import UTC, datetime, timedelta

from django.db import transaction
from hypothesis import given, settings
from hypothesis import strategies as st

from triage.models import AuditEntry
from triage.selectors import keyset

NOON = datetime(2027, 1, 1, 12, tzinfo=UTC)


def test_paging_either_way_gives_each_row_once_however_times_tie(db):
    @settings(max_examples=25)
    @given(st.lists(st.integers(0, 3), max_size=12), st.integers(1, 4))
    def check(seconds, size):
        with transaction.atomic():
            made = AuditEntry.objects.bulk_create(AuditEntry(at=NOON + timedelta(seconds=s)) for s in seconds)
            rows = AuditEntry.objects.all()
            pages = [keyset.page(rows, size)]
            while pages[-1].has_next:
                pages.append(keyset.page(rows, size, following=pages[-1].rows[-1].pk))
            newest_first = sorted(made, key=lambda row: (row.at, row.pk), reverse=True)
            assert [row for page in pages for row in page.rows] == newest_first
            assert [keyset.page(rows, size, preceding=page.rows[0].pk) for page in pages[1:]] == pages[:-1]
            transaction.set_rollback(True)

    check()
