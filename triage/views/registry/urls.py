from django.urls import path

from triage.views.registry import pages

urlpatterns = [
    path("admin/site/models/", pages.models, name="admin_models"),
    path("admin/site/models/progress/", pages.progress, name="admin_models_progress"),
    path("admin/site/models/add/", pages.add, name="admin_add_model"),
    path("admin/site/models/retrain/", pages.retrain, name="admin_retrain"),
    path(
        "admin/site/models/retrain/<int:retraining_id>/cancel/", pages.cancel, name="admin_cancel_retraining"
    ),
    path("admin/site/models/<int:bundle_id>/promote/", pages.promote, name="admin_promote"),
    path("admin/site/models/<int:bundle_id>/roll-back/", pages.roll_back, name="admin_roll_back"),
    path("admin/site/models/<int:bundle_id>/discard/", pages.discard, name="admin_discard_model"),
]
