"""Times every request, and answers /metrics."""

import hmac
import logging
import os
import time

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, CollectorRegistry, Histogram, generate_latest
from prometheus_client.multiprocess import MultiProcessCollector

from triage.logs import route_of
from triage.middleware.headers import GetResponse
from triage.selectors.metrics import Figures

log = logging.getLogger(__name__)

REQUESTS = Histogram(
    "lantern_request_seconds",
    "Requests to this machine, by the pattern of their address.",
    ["route", "status"],
    buckets=(0.025, 0.1, 0.25, 1, 5),
    registry=None,
)


def measure(get_response: GetResponse) -> GetResponse:
    """Comes first, so that Prometheus can ask each machine by its own address, without the proxy."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if settings.METRICS_TOKEN and request.path == "/metrics":
            return _metrics(request)
        started = time.perf_counter()
        response = get_response(request)
        seconds, route, status = time.perf_counter() - started, route_of(request), response.status_code
        if settings.METRICS_TOKEN:
            REQUESTS.labels(route, f"{status // 100}xx").observe(seconds)
        log.info("Answered.", extra={"route": route, "status": status, "seconds": round(seconds, 3)})
        return response

    return middleware


def _metrics(request: HttpRequest) -> HttpResponse:
    given = request.headers.get("Authorization", "")
    if not hmac.compare_digest(given.encode(), f"Bearer {settings.METRICS_TOKEN}".encode()):
        return HttpResponse(status=401, headers={"WWW-Authenticate": "Bearer"})
    registry = CollectorRegistry()
    registry.register(Figures())
    if os.environ.get("PROMETHEUS_MULTIPROC_DIR"):
        MultiProcessCollector(registry)
    else:
        registry.register(REQUESTS)
    body = generate_latest(registry)
    return HttpResponse(body, content_type=CONTENT_TYPE_PLAIN_0_0_4, headers={"Cache-Control": "no-store"})
