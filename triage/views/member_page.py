"""The member's own page, reached by a signed link and with no account."""

from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods

from triage.actions import consent, reading, training_consent
from triage.errors import Refused
from triage.models import Site, Via
from triage.selectors import member_page, registry
from triage.selectors.links import linked_to
from triage.views import downloads
from triage.views.access import link_token

LOOKS_SHOWN = 100
TRAINING_STEPS = {"allow_training": True, "stop_training": False}


# No cookie is involved: the token in the form is the proof, and another site cannot know it.
@csrf_exempt
@require_http_methods(["GET", "POST"])
def page(request: HttpRequest) -> HttpResponseBase:
    response = _respond(request) if request.method == "POST" else render(request, "member/open.html")
    response["Referrer-Policy"] = "no-referrer"
    return response


def _respond(request: HttpRequest) -> HttpResponseBase:
    token, step = link_token(request), request.POST.get("step")
    try:
        member = member_page.member_with_token(token)
    except Refused as refusal:
        return render(request, "member/open.html", {"problem": refusal}, status=403)

    if member and step == "download":
        return downloads.own_data(reading.download_own_data(member=member))
    if member and step == "withdraw":
        consent.withdraw(forum=member.forum, member_id=member.external_id, via=Via.MEMBER)
        member = member_page.member_with_token(token)
    elif member and step in TRAINING_STEPS:
        training_consent.choose(
            forum=member.forum, member_id=member.external_id, allowed=TRAINING_STEPS[step], via=Via.MEMBER
        )
    elif member:
        reading.note_own_visit(member=member)
    context = {
        "member": member,
        "linked": linked_to(member).count() if member else 0,
        "token": token,
        "withdrew": step == "withdraw",
        "chose_training": step in TRAINING_STEPS,
        "training": registry.training_of(member) if member else None,
        "retention_days": Site.get().retention_days,
        "looks": member_page.looks(member)[:LOOKS_SHOWN] if member else (),
    }
    return render(request, "member/page.html", context)
