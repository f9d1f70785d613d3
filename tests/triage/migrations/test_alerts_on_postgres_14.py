import pytest
from django.core.management import call_command
from django.db import IntegrityError, connection
from django.utils import timezone

from triage.models import Alert


def test_an_upgrade_leaves_each_cause_one_live_alert_and_it_still_pages(released):
    with connection.cursor() as cursor:
        cursor.execute("DROP INDEX IF EXISTS one_live_alert_per_cause")  # As on PostgreSQL 14.
    released("Alert", cause="scorer_stalled", acknowledged_at=timezone.now(), next_step_at=None)
    paging, _ = (released("Alert", cause="scorer_stalled") for _ in range(2))
    silent = [released("Alert", cause="feed_silent", forum=released("Forum", name=name)) for name in "AB"]

    call_command("migrate", verbosity=0)

    assert Alert.objects.count() == 5
    live = Alert.objects.filter(ended_at=None, next_step_at__isnull=False)
    assert {alert.pk for alert in live} == {alert.pk for alert in (paging, *silent)}
    with pytest.raises(IntegrityError):
        Alert.objects.create(cause="scorer_stalled")
