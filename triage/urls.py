from django.urls import include, path

from triage.api import images
from triage.api.routes import api
from triage.views import cases, clinic, corrections, member_page, pages, queue, shifts, staffing, status
from triage.views.admin import overview, paging

api.add_router("", images.router)

urlpatterns = [
    path("", status.home, name="home"),
    path("healthz", status.healthz),
    path("status/", status.banners, name="banners"),
    path("api/v1/", api.urls),
    path("me/", member_page.page, name="member_page"),
    path("preferences/", shifts.preferences, name="preferences"),
    path("pages/", pages.pages, name="pages"),
    path("pages/<int:alert_id>/", pages.page, name="page"),
    path("queue/", queue.queue, name="queue"),
    path("queue/rows/", queue.rows, name="queue_rows"),
    path("queue/next/", queue.next_case, name="next_case"),
    path("queue/shift/", shifts.shift, name="shift"),
    path("queue/break/", shifts.take_break, name="take_break"),
    path("cases/<int:case_id>/", cases.case, name="case"),
    path("cases/<int:case_id>/pulse/", cases.pulse, name="case_pulse"),
    path("cases/<int:case_id>/claim/", cases.claim, name="case_claim"),
    path("cases/<int:case_id>/notes/", cases.note, name="case_note"),
    path("cases/<int:case_id>/stressors/<int:revision_id>/", corrections.stressors, name="case_stressors"),
    path("cases/decisions/<int:decision_id>/reopen/", cases.reopen, name="reopen"),
    path("clinic/", clinic.cases, name="clinic"),
    path("clinic/<int:case_id>/", clinic.case, name="clinic_case"),
    path("clinic/<int:case_id>/take/", clinic.take, name="clinic_take"),
    path("clinic/<int:case_id>/summary/", clinic.summary, name="clinic_summary"),
    path("admin/", overview.overview, name="admin_overview"),
    path("admin/staffing/", staffing.staffing, name="admin_staffing"),
    path("admin/site/rota/", paging.rota_page, name="admin_rota"),
    path("admin/site/rota/<int:shift_id>/remove/", paging.remove_shift, name="admin_remove_shift"),
    path("admin/site/channels/", paging.channels, name="admin_channels"),
    path("admin/site/channels/<int:channel_id>/remove/", paging.remove_channel, name="admin_remove_channel"),
    path("admin/site/settings/", paging.settings_page, name="admin_settings"),
    path("", include("triage.views.accounts.urls")),
    path("", include("triage.views.members.urls")),
    path("", include("triage.views.oversight.urls")),
    path("", include("triage.views.forums.urls")),
    path("", include("triage.views.imports.urls")),
    path("", include("triage.views.registry.urls")),
]
