from django.http import HttpRequest

from triage.middleware.headers import GetResponse


def is_idle_poll(request: HttpRequest) -> bool:
    """A page's own refresh while nobody has touched it. It keeps neither a sign-in nor a claim alive."""
    return "Lantern-Idle" in request.headers


def guard_sessions(get_response: GetResponse) -> GetResponse:
    return get_response
