from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

from hypothesis import given
from hypothesis import strategies as st

from triage.actions import site
from triage.models import Shift
from triage.selectors import rota

MONDAY = datetime(2027, 1, 4, tzinfo=UTC)


@given(
    st.datetimes(datetime(2026, 1, 1), datetime(2028, 1, 1), timezones=st.just(UTC)),  # noqa: DTZ001
    st.sampled_from(["UTC", "Europe/London", "America/Los_Angeles", "Asia/Kathmandu", "Pacific/Auckland"]),
    st.integers(0, 6),
    st.integers(4, 23),
    st.integers(4, 23),
)
def test_a_shift_follows_the_wall_clock_of_its_own_time_zone(at, zone, weekday, starts, ends):
    shift = Shift(weekday=weekday, starts=time(starts), ends=time(ends), time_zone=zone)
    local = at.astimezone(ZoneInfo(zone))
    hours_in = ((local.weekday() - weekday) * 24 + local.hour - starts) % (7 * 24)
    assert bool(rota.turns(shift, at, at)) == (hours_in < ((ends - starts) % 24 or 24))


def test_admins_see_gaps_and_unreachable_people_beforehand(forum, clinician, admin):
    weekdays = {"weekdays": [0, 1, 2, 3, 4], "starts": time(0), "ends": time(0), "time_zone": "UTC"}
    site.add_shifts(actor=admin, user=clinician, step=1, **weekdays)
    assert clinician in rota.unreachable_staff()
    assert [(gap.start, gap.end) for gap in rota.gaps(MONDAY)] == [(MONDAY, MONDAY + timedelta(7))]
    site.add_channel(actor=admin, label="Phone", user=clinician, url="json://127.0.0.1/")
    assert [(gap.start, gap.end) for gap in rota.gaps(MONDAY)] == [
        (MONDAY + timedelta(5), MONDAY + timedelta(7))
    ]
