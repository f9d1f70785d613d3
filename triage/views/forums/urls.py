from django.urls import path

from triage.views.forums import connection, hooks, replies

urlpatterns = [
    path("hooks/discourse/<int:forum_id>/", hooks.discourse, name="discourse_hook"),
    path("admin/forums/<int:forum_id>/connection/", connection.connection, name="admin_connection"),
    path("admin/forums/<int:forum_id>/replies/", connection.reply_templates, name="admin_reply_templates"),
    path("cases/<int:case_id>/replies/", replies.panel, name="case_replies"),
    path("cases/<int:case_id>/replies/draft/", replies.draft, name="case_reply_draft"),
    path("cases/<int:case_id>/replies/sent/", replies.sent, name="case_replies_sent"),
    path("cases/<int:case_id>/replies/<int:reply_id>/again/", replies.again, name="case_reply_again"),
]
