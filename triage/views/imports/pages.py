"""Upload a file, answer what it leaves open, watch it go in, and read the report."""

from itertools import chain, starmap

from django.core.paginator import Paginator
from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_GET, require_http_methods, require_POST
from django_htmx.http import HttpResponseClientRefresh

from triage.actions import uploads
from triage.connectors.files.columns import LABELS
from triage.models.imports import Import, Stage
from triage.selectors import imports
from triage.text import import_reports as reports
from triage.views.access import StaffRequest, for_admins, showing_refusal
from triage.views.imports.forms import LIMIT, AnswerForm, UploadForm
from triage.views.large_files import taking_files

PER_PAGE = 20
TOO_LARGE = f"The file is over {LIMIT}. Pack it, or use the import_posts command."


@for_admins
@require_http_methods(["GET", "POST"])
@taking_files(uploads.LARGEST_UPLOAD, TOO_LARGE, "admin_imports")
def index(request: StaffRequest) -> HttpResponse:
    posted = request.method == "POST"
    form = UploadForm(request.POST if posted else None, request.FILES if posted else None, request.user)
    if form.is_valid():
        with showing_refusal(request):
            upload = uploads.start(
                forum=form.cleaned_data["forum"],
                file=form.cleaned_data["file"],
                consenting=form.cleaned_data["consent"],
                dry_run=request.POST.get("run") != "import",
                answers=form.answers,
                actor=request.user,
            )
            return redirect("admin_import", upload.pk)
    page = Paginator(imports.imports_of(request.user), PER_PAGE).get_page(request.GET.get("page"))
    return render(request, "imports/index.html", {"form": form, "page": page, "wait": uploads.ANSWER_WITHIN})


def _upload(request: StaffRequest, import_id: int) -> Import:
    return get_object_or_404(imports.imports_of(request.user), pk=import_id)


@for_admins
@require_http_methods(["GET", "POST"])
def detail(request: StaffRequest, import_id: int) -> HttpResponse:
    upload = _upload(request, import_id)
    form = AnswerForm(request.POST if request.method == "POST" else None, upload)
    if form.is_valid():
        with showing_refusal(request):
            uploads.answer(upload=upload, answers=form.cleaned_data)
        return redirect("admin_import", upload.pk)
    owner_is_unknown = reports.owner_is_unknown(upload.counts, upload.of_one_person)
    context = {
        "upload": upload,
        "form": form if upload.stage == Stage.ASKING else None,
        "deleted_at": upload.changed_at + uploads.ANSWER_WITHIN,
        "figures": reports.kept(upload.counts),
        "omissions": imports.omissions(upload) if upload.is_finished else [],
        "advice": reports.OWNER_UNKNOWN if owner_is_unknown else "",
        "columns": [
            (label, upload.columns[field]) for field, label in LABELS.items() if field in upload.columns
        ],
    }
    return render(request, "imports/import.html", context)


@for_admins
@require_GET
def progress(request: StaffRequest, import_id: int) -> HttpResponse:
    upload = _upload(request, import_id)
    if not upload.is_working:
        return HttpResponseClientRefresh()
    return render(request, "imports/_progress.html", {"upload": upload})


@for_admins
@require_POST
def stop(request: StaffRequest, import_id: int) -> HttpResponse:
    uploads.stop(upload=_upload(request, import_id))
    return redirect("admin_import", import_id)


@for_admins
@require_GET
def left_out(request: StaffRequest, import_id: int) -> StreamingHttpResponse:
    upload = _upload(request, import_id)
    return StreamingHttpResponse(
        chain([reports.csv_header(upload.unit)], starmap(reports.csv_rows, imports.left_out(upload))),
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": f'attachment; filename="import-{upload.pk}-left-out.csv"'},
    )
