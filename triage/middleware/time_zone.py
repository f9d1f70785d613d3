from functools import cache
from zoneinfo import available_timezones

from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from triage.middleware.headers import GetResponse

time_zones = cache(available_timezones)


def use_browser_time_zone(get_response: GetResponse) -> GetResponse:
    """Shows times in the zone that lantern.js puts in a cookie, and in UTC without one."""

    def middleware(request: HttpRequest) -> HttpResponse:
        zone = request.COOKIES.get("zone")
        with timezone.override(zone if zone in time_zones() else None):
            return get_response(request)

    return middleware
