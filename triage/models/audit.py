from django.db import models
from django.db.models import Q
from django.utils import timezone


class Event(models.TextChoices):
    SIGNED_IN = "signed_in"
    SIGN_IN_FAILED = "sign_in_failed", "Sign-in failed"
    SIGNED_OUT = "signed_out"
    CREDENTIALS_CHANGED = "credentials_changed"
    STAFF_INVITED = "staff_invited"
    STAFF_JOINED = "staff_joined"
    STAFF_CHANGED = "staff_changed"
    SETTINGS_CHANGED = "settings_changed"
    ROTA_CHANGED = "rota_changed"
    CHANNEL_CHANGED = "channel_changed"
    FORUM_ADDED = "forum_added"
    FORUM_CHANGED = "forum_changed"
    TOKEN_ISSUED = "token_issued"
    TOKEN_REVOKED = "token_revoked"

    CONSENT_GRANTED = "consent_granted"
    CONSENT_WITHDRAWN = "consent_withdrawn"
    TRAINING_ALLOWED = "training_allowed", "Consent to training given"
    TRAINING_REFUSED = "training_refused", "Consent to training withdrawn"
    MEMBER_ERASED = "member_erased"
    MEMBER_LINKED = "member_linked", "Account linked"
    MEMBER_UNLINKED = "member_unlinked", "Account unlinked"
    POSTS_ERASED = "posts_erased"
    POST_DELETED = "post_deleted"
    POST_RECOVERED = "post_recovered"
    POSTS_IMPORTED = "posts_imported"
    MEMBER_PAGE_OPENED = "member_page_opened", "Member opened their own page"
    DATA_DOWNLOADED = "data_downloaded", "Member downloaded their data"

    EXCERPT_READ = "excerpt_read"
    CASE_READ = "case_read"
    HISTORY_READ = "history_read"
    IMAGE_SEEN = "image_seen"
    SUMMARY_READ = "summary_read", "Hand-over summary read"
    DECISION_TEXT_READ = "decision_text_read"

    CASE_OPENED = "case_opened"
    CASE_SCORED_CLEAR = "case_scored_clear", "Waiting post scored as clear"
    CASE_CLAIMED = "case_claimed"
    CASE_RELEASED = "case_released"
    CASE_DECIDED = "case_decided"
    CASE_REOPENED = "case_reopened"
    WATCH_ENDED = "watch_ended"
    NOTE_ADDED = "note_added"
    STRESSORS_CORRECTED = "stressors_corrected"
    REPLY_REQUESTED = "reply_requested"
    REPLY_SENT = "reply_sent"
    REPLY_FAILED = "reply_failed"
    CASE_ESCALATED = "case_escalated"
    CASE_TAKEN = "case_taken", "Case taken by a clinician"
    CARE_RECORDED = "care_recorded"
    CASE_HANDED_OVER = "case_handed_over"
    PAGE_RAISED = "page_raised"
    PAGE_ACKNOWLEDGED = "page_acknowledged"
    DECISION_REVIEWED = "decision_reviewed"
    DRIFT_FOUND = "drift_found", "Change in posts found"
    DRIFT_NOTED = "drift_noted", "Change in posts noted"
    RETRAINING_STARTED = "retraining_started"
    RETRAINING_CANCELLED = "retraining_cancelled"
    RETRAINING_FAILED = "retraining_failed"
    READ_FOR_TRAINING = "read_for_training", "Posts read for training"
    MODEL_ADDED = "model_added"
    MODEL_REFUSED = "model_refused"
    MODEL_DISCARDED = "model_discarded"
    MODEL_PROMOTED = "model_promoted"
    MODEL_ROLLED_BACK = "model_rolled_back"
    MODEL_EXPORTED = "model_exported"
    EXPORTED = "exported"
    BACKUP_MADE = "backup_made"
    BACKUP_RESTORED = "backup_restored"
    CUT_ACCEPTED = "cut_accepted", "Loss of the log's end accepted"


READS = (
    Event.EXCERPT_READ,
    Event.CASE_READ,
    Event.HISTORY_READ,
    Event.IMAGE_SEEN,
    Event.SUMMARY_READ,
    Event.DECISION_TEXT_READ,
)


class AuditEntry(models.Model):
    """Append-only, by a trigger. It holds internal ids and no free text, so erasure leaves the log whole."""

    at = models.DateTimeField(default=timezone.now)
    event = models.CharField(max_length=30, choices=Event)
    actor_id = models.BigIntegerField(null=True)
    actor_role = models.CharField(max_length=10, blank=True)
    forum_id = models.BigIntegerField(null=True)
    member_id = models.BigIntegerField(null=True)
    case_id = models.BigIntegerField(null=True)
    details = models.JSONField(default=dict)
    signature = models.CharField(max_length=40, help_text="Of the fields above, made as the row is written.")
    position = models.BigIntegerField(
        null=True, unique=True, help_text="In the chain. Set once, by the sealer."
    )
    seal = models.CharField(max_length=40, blank=True)

    class Meta:
        indexes = [
            models.Index(fields=["id"], condition=Q(position=None), name="unsealed"),
            models.Index(fields=["at"], name="audit_by_time"),
            models.Index(fields=["event", "-at"], name="audit_by_event"),
            models.Index(fields=["actor_id", "-at"], name="audit_by_actor"),
            models.Index(fields=["forum_id", "-at"], name="audit_by_forum"),
            models.Index(fields=["member_id", "-at"], name="audit_by_member"),
            models.Index(fields=["case_id", "-at"], name="audit_by_case"),
        ]
