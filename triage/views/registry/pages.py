"""See which models are live, retrain, add a bundle, compare, promote and roll back."""

from collections.abc import Callable

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_GET, require_POST
from django_htmx.http import HttpResponseClientRefresh

from triage.actions import registry, retraining
from triage.errors import Refused
from triage.models.registry import Bundle, Language, Retraining
from triage.selectors import models_page
from triage.views.access import StaffRequest, View, for_site_admins, showing_refusal
from triage.views.large_files import taking_files


@for_site_admins
@require_GET
def models(request: StaffRequest) -> HttpResponse:
    context = {
        "work": models_page.work(),
        "live": models_page.live(),
        "candidates": models_page.candidates(),
        "refused": models_page.refused(),
        "past": models_page.past(),
        "willing": models_page.willing_members(),
        "languages": Language.choices,
    }
    return render(request, "registry/models.html", context)


@for_site_admins
@require_GET
def progress(request: StaffRequest) -> HttpResponse:
    work = models_page.work()
    if work.stage != request.GET.get("stage"):
        return HttpResponseClientRefresh()
    return render(request, "registry/_progress.html", {"work": work})


@for_site_admins
@require_POST
def retrain(request: StaffRequest) -> HttpResponse:
    with showing_refusal(request):
        if (language := request.POST.get("language", "")) not in Language.values:
            raise Refused("Choose a language.")
        retraining.start(language=Language(language), actor=request.user)
    return redirect("admin_models")


@for_site_admins
@require_POST
def cancel(request: StaffRequest, retraining_id: int) -> HttpResponse:
    with showing_refusal(request):
        retraining.cancel(retraining=get_object_or_404(Retraining, pk=retraining_id), actor=request.user)
        messages.success(request, "The retraining is cancelled. Nothing of it was kept.")
    return redirect("admin_models")


@for_site_admins
@require_POST
@taking_files(registry.LARGEST_BUNDLE, registry.TOO_LARGE, "admin_models")
def add(request: StaffRequest) -> HttpResponse:
    with showing_refusal(request):
        description, weights = request.FILES.get("description"), request.FILES.get("weights")
        if not (description and weights):
            raise Refused("Choose both files of the bundle: bundle.json and weights.safetensors.")
        registry.add(files=(description.read(), weights.read()), actor=request.user)
    return redirect("admin_models")


def _on_a_bundle(action: Callable[..., None], done: str) -> View:
    @for_site_admins
    @require_POST
    def view(request: StaffRequest, bundle_id: int) -> HttpResponse:
        bundle = get_object_or_404(Bundle, pk=bundle_id)
        with showing_refusal(request):
            action(bundle=bundle, actor=request.user)
            messages.success(request, f"{bundle} {done}")
        return redirect("admin_models")

    return view


promote = _on_a_bundle(registry.promote, "is live. The scoring workers take it up within seconds.")
roll_back = _on_a_bundle(registry.roll_back, "is no longer live. The workers change back within seconds.")
discard = _on_a_bundle(registry.discard, "is discarded.")
