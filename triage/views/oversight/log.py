from django.http import HttpResponse, QueryDict, StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_GET, require_POST

from triage.actions import audit_exports
from triage.selectors import audit_log, chain
from triage.views.access import StaffRequest, for_admins
from triage.views.oversight import spreadsheet
from triage.views.oversight.forms import LogForm
from triage.views.oversight.lines import Line


@for_admins
@require_GET
def log(request: StaffRequest) -> HttpResponse:
    return _page(request, request.GET)


def _page(request: StaffRequest, query: QueryDict) -> HttpResponse:
    form = LogForm(query, request.user)
    context = {"form": form, "head": chain.head(), "cut": not chain.holds(chain.kept_head())}
    if form.is_valid():
        page = form.page(audit_log.entries(request.user, audit_log.Filters(**form.chosen)))
        names = audit_log.names(request.user)
        context |= {"page": page, "lines": [Line(entry, names) for entry in page.rows]}
    return render(request, "oversight/log.html", context, status=400 if form.errors else 200)


@for_admins
@require_POST
def export(request: StaffRequest) -> HttpResponseBase:
    form = LogForm(request.POST, request.user)
    if not form.is_valid():
        return _page(request, request.POST)
    batches = audit_exports.export_log(user=request.user, filters=audit_log.Filters(**form.chosen))
    chunks = spreadsheet.chunks(batches, audit_log.names(request.user))
    return StreamingHttpResponse(chunks, "text/csv; charset=utf-8", headers=_saved_as("log", "csv"))


@for_admins
@require_POST
def export_head(request: StaffRequest) -> HttpResponse:
    head = audit_exports.export_head(user=request.user)
    return HttpResponse(f"{head}\n", "text/plain; charset=utf-8", headers=_saved_as("head", "txt"))


def _saved_as(what: str, extension: str) -> dict[str, str]:
    name = f"lantern-audit-{what}-{timezone.localtime():%Y-%m-%d-%H%M}.{extension}"
    return {"Content-Disposition": str(content_disposition_header(True, name))}
