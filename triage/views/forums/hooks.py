from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST
from pydantic import ValidationError

from triage.actions.discourse import hooks
from triage.connectors.discourse.payloads import Hook
from triage.connectors.signatures import is_signed
from triage.selectors.connections import discourse_of

LARGEST_HOOK = 4 * 1024 * 1024


@csrf_exempt
@require_POST
def discourse(request: HttpRequest, forum_id: int) -> HttpResponse:
    """Discourse stores the answer, so it is the same whatever Lantern made of the event."""
    body = request.read(LARGEST_HOOK + 1)
    if len(body) > LARGEST_HOOK:
        return JsonResponse({"detail": "A webhook can be 4 MiB at most."}, status=413)
    site = discourse_of(forum_id)
    claimed = request.headers.get("X-Discourse-Event-Signature", "")
    if site is None or not is_signed(site.hook_secret, body, claimed):
        if site:
            hooks.note_bad_signature(site)
        return JsonResponse({"detail": "The address or the secret is wrong."}, status=403)
    try:
        hook = Hook.model_validate_json(body)
    except ValidationError:
        return JsonResponse({"detail": "This is not a Discourse event in application/json."}, status=400)
    hooks.receive(site, request.headers.get("X-Discourse-Event", ""), hook)
    return JsonResponse({})
