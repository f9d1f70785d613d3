from django.urls import path

from triage.views.imports import pages

urlpatterns = [
    path("admin/imports/", pages.index, name="admin_imports"),
    path("admin/imports/<int:import_id>/", pages.detail, name="admin_import"),
    path("admin/imports/<int:import_id>/progress/", pages.progress, name="admin_import_progress"),
    path("admin/imports/<int:import_id>/stop/", pages.stop, name="admin_import_stop"),
    path("admin/imports/<int:import_id>/left-out.csv", pages.left_out, name="admin_import_left_out"),
]
