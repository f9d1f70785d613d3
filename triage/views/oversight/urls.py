from django.urls import path

from triage.views.oversight import dashboard, decisions, log, miss_rate

urlpatterns = [
    path("admin/dashboard/", dashboard.dashboard, name="admin_dashboard"),
    path("admin/dashboard/drift/<int:warning_id>/", miss_rate.note_warning, name="admin_note_drift"),
    path("admin/audit/", log.log, name="admin_audit"),
    path("admin/audit/export/", log.export, name="admin_audit_export"),
    path("admin/audit/head/", log.export_head, name="admin_audit_head"),
    path("admin/audit/decisions/", decisions.decisions, name="admin_decisions"),
    path("admin/audit/decisions/<int:decision_id>/", decisions.decision, name="admin_decision"),
]
