import django.contrib.auth.models
import django.contrib.auth.validators
import django.contrib.postgres.fields
import django.contrib.postgres.indexes
import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import triage.models.fields
import triage.text.reply_templates


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("auth", "0012_alter_user_first_name_max_length"),
    ]

    operations = [
        migrations.CreateModel(
            name="Category",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.BigIntegerField()),
                ("name", models.TextField()),
                ("restricted", models.BooleanField()),
                (
                    "chosen",
                    models.BooleanField(
                        default=False, help_text="An admin chose to read it although restricted."
                    ),
                ),
            ],
            options={
                "ordering": ["name"],
            },
        ),
        migrations.CreateModel(
            name="Forum",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100, unique=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "ordering": ["name"],
            },
        ),
        migrations.CreateModel(
            name="Member",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("external_id", models.CharField(max_length=255)),
                (
                    "name",
                    models.CharField(
                        blank=True, help_text="Set where the id is not what people see.", max_length=255
                    ),
                ),
                (
                    "key",
                    models.CharField(
                        help_text="The keyed hash that a tombstone would bear.", max_length=40, unique=True
                    ),
                ),
                ("policy_version", models.CharField(max_length=100)),
                ("consent_at", models.DateTimeField(help_text="The time of the latest grant or withdrawal.")),
                ("held_until", models.DateTimeField(help_text="Set once consent is withdrawn.", null=True)),
                (
                    "forum",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="members",
                        to="triage.forum",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Post",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("external_id", models.CharField(max_length=255)),
                ("thread", models.CharField(blank=True, max_length=255)),
                ("reply_to", models.CharField(blank=True, max_length=255)),
                ("url", models.TextField(blank=True)),
                ("likes", models.PositiveIntegerField(null=True)),
                ("shares", models.PositiveIntegerField(null=True)),
                ("created_at", models.DateTimeField(db_index=True)),
                ("deleted_at", models.DateTimeField(null=True)),
                (
                    "forum",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="posts",
                        to="triage.forum",
                    ),
                ),
                (
                    "member",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="posts",
                        to="triage.member",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Pulse",
            fields=[
                ("job", models.CharField(max_length=20, primary_key=True, serialize=False)),
                ("woken_at", models.DateTimeField(help_text="Set while a wake-up is on its way.", null=True)),
                ("worked_at", models.DateTimeField(null=True)),
                (
                    "steady_since",
                    models.DateTimeField(help_text="When it last came back after a silence.", null=True),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Tombstone",
            fields=[
                ("key", models.CharField(max_length=40, primary_key=True, serialize=False)),
                ("withdrawn_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="User",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("password", models.CharField(max_length=128, verbose_name="password")),
                ("last_login", models.DateTimeField(blank=True, null=True, verbose_name="last login")),
                (
                    "is_superuser",
                    models.BooleanField(
                        default=False,
                        help_text="Designates that this user has all permissions without explicitly assigning them.",
                        verbose_name="superuser status",
                    ),
                ),
                (
                    "username",
                    models.CharField(
                        error_messages={"unique": "A user with that username already exists."},
                        help_text="Required. 150 characters or fewer. Letters, digits and @/./+/-/_ only.",
                        max_length=150,
                        unique=True,
                        validators=[django.contrib.auth.validators.UnicodeUsernameValidator()],
                        verbose_name="username",
                    ),
                ),
                ("first_name", models.CharField(blank=True, max_length=150, verbose_name="first name")),
                ("last_name", models.CharField(blank=True, max_length=150, verbose_name="last name")),
                ("email", models.EmailField(blank=True, max_length=254, verbose_name="email address")),
                (
                    "is_staff",
                    models.BooleanField(
                        default=False,
                        help_text="Designates whether the user can log into this admin site.",
                        verbose_name="staff status",
                    ),
                ),
                (
                    "is_active",
                    models.BooleanField(
                        default=True,
                        help_text="Designates whether this user should be treated as active. Unselect this instead of deleting accounts.",
                        verbose_name="active",
                    ),
                ),
                (
                    "date_joined",
                    models.DateTimeField(default=django.utils.timezone.now, verbose_name="date joined"),
                ),
                (
                    "role",
                    models.CharField(
                        choices=[("moderator", "Moderator"), ("clinician", "Clinician"), ("admin", "Admin")],
                        max_length=10,
                    ),
                ),
                (
                    "all_forums",
                    models.BooleanField(default=False, help_text="Includes forums that are added later."),
                ),
                (
                    "hide_text",
                    models.BooleanField(
                        default=False, verbose_name="Hide members' words until I open a case"
                    ),
                ),
                (
                    "break_after",
                    models.PositiveSmallIntegerField(
                        default=5,
                        help_text="0 turns the prompt off.",
                        verbose_name="Suggest a break after this many severe cases",
                    ),
                ),
                ("last_break_at", models.DateTimeField(blank=True, null=True)),
                (
                    "groups",
                    models.ManyToManyField(
                        blank=True,
                        help_text="The groups this user belongs to. A user will get all permissions granted to each of their groups.",
                        related_name="user_set",
                        related_query_name="user",
                        to="auth.group",
                        verbose_name="groups",
                    ),
                ),
                (
                    "user_permissions",
                    models.ManyToManyField(
                        blank=True,
                        help_text="Specific permissions for this user.",
                        related_name="user_set",
                        related_query_name="user",
                        to="auth.permission",
                        verbose_name="user permissions",
                    ),
                ),
                ("forums", models.ManyToManyField(blank=True, related_name="staff", to="triage.forum")),
            ],
            options={
                "ordering": ["username"],
            },
            managers=[
                ("objects", django.contrib.auth.models.UserManager()),
            ],
        ),
        migrations.CreateModel(
            name="AuditEntry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "event",
                    models.CharField(
                        choices=[
                            ("signed_in", "Signed In"),
                            ("sign_in_failed", "Sign-in failed"),
                            ("signed_out", "Signed Out"),
                            ("credentials_changed", "Credentials Changed"),
                            ("staff_invited", "Staff Invited"),
                            ("staff_joined", "Staff Joined"),
                            ("staff_changed", "Staff Changed"),
                            ("settings_changed", "Settings Changed"),
                            ("rota_changed", "Rota Changed"),
                            ("channel_changed", "Channel Changed"),
                            ("forum_added", "Forum Added"),
                            ("forum_changed", "Forum Changed"),
                            ("token_issued", "Token Issued"),
                            ("token_revoked", "Token Revoked"),
                            ("consent_granted", "Consent Granted"),
                            ("consent_withdrawn", "Consent Withdrawn"),
                            ("member_erased", "Member Erased"),
                            ("posts_erased", "Posts Erased"),
                            ("post_deleted", "Post Deleted"),
                            ("post_recovered", "Post Recovered"),
                            ("posts_imported", "Posts Imported"),
                            ("member_page_opened", "Member opened their own page"),
                            ("data_downloaded", "Member downloaded their data"),
                            ("excerpt_read", "Excerpt Read"),
                            ("case_read", "Case Read"),
                            ("history_read", "History Read"),
                            ("summary_read", "Hand-over summary read"),
                            ("decision_text_read", "Decision Text Read"),
                            ("case_opened", "Case Opened"),
                            ("case_scored_clear", "Waiting post scored as clear"),
                            ("case_claimed", "Case Claimed"),
                            ("case_released", "Case Released"),
                            ("case_decided", "Case Decided"),
                            ("case_reopened", "Case Reopened"),
                            ("watch_ended", "Watch Ended"),
                            ("note_added", "Note Added"),
                            ("reply_requested", "Reply Requested"),
                            ("reply_sent", "Reply Sent"),
                            ("reply_failed", "Reply Failed"),
                            ("case_escalated", "Case Escalated"),
                            ("case_taken", "Case taken by a clinician"),
                            ("care_recorded", "Care Recorded"),
                            ("case_handed_over", "Case Handed Over"),
                            ("page_raised", "Page Raised"),
                            ("page_acknowledged", "Page Acknowledged"),
                            ("decision_reviewed", "Decision Reviewed"),
                            ("exported", "Exported"),
                            ("cut_accepted", "Loss of the log's end accepted"),
                        ],
                        max_length=30,
                    ),
                ),
                ("actor_id", models.BigIntegerField(null=True)),
                ("actor_role", models.CharField(blank=True, max_length=10)),
                ("forum_id", models.BigIntegerField(null=True)),
                ("member_id", models.BigIntegerField(null=True)),
                ("case_id", models.BigIntegerField(null=True)),
                ("details", models.JSONField(default=dict)),
                (
                    "signature",
                    models.CharField(
                        help_text="Of the fields above, made as the row is written.", max_length=40
                    ),
                ),
                (
                    "position",
                    models.BigIntegerField(
                        help_text="In the chain. Set once, by the sealer.", null=True, unique=True
                    ),
                ),
                ("seal", models.CharField(blank=True, max_length=40)),
            ],
            options={
                "indexes": [
                    models.Index(condition=models.Q(("position", None)), fields=["id"], name="unsealed"),
                    models.Index(fields=["at"], name="audit_by_time"),
                    models.Index(fields=["event", "-at"], name="audit_by_event"),
                    models.Index(fields=["actor_id", "-at"], name="audit_by_actor"),
                    models.Index(fields=["forum_id", "-at"], name="audit_by_forum"),
                    models.Index(fields=["member_id", "-at"], name="audit_by_member"),
                    models.Index(fields=["case_id", "-at"], name="audit_by_case"),
                ],
            },
        ),
        migrations.CreateModel(
            name="Case",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("queued", "In the queue"),
                            ("watched", "On watch"),
                            ("escalated", "With a clinician"),
                            ("closed", "Closed"),
                        ],
                        default="queued",
                        max_length=10,
                    ),
                ),
                (
                    "version",
                    models.PositiveIntegerField(
                        default=0, help_text="Rises whenever there is something new to see."
                    ),
                ),
                ("opened_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("first_read_at", models.DateTimeField(null=True)),
                ("watch_until", models.DateTimeField(null=True)),
                ("closed_at", models.DateTimeField(null=True)),
                ("band", models.PositiveSmallIntegerField(default=4)),
                (
                    "why",
                    models.CharField(
                        choices=[
                            ("severe", "Needs reading now"),
                            ("moderate", "Thoughts of suicide"),
                            ("other_at_risk", "Someone else may be at risk"),
                            ("not_scored", "Not scored: needs a person"),
                            ("reply_failed", "A reply may not have arrived"),
                            ("review", "Severe post in recent history"),
                            ("low", "Possible signs of risk"),
                            ("watch_ended", "Watch has ended"),
                            ("returned", "Returned by a clinician"),
                            ("distress", "Struggling"),
                            ("clear", "Scored after a wait: no sign of risk"),
                        ],
                        default="distress",
                        max_length=20,
                    ),
                ),
                (
                    "level",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("none", "No sign of risk"),
                            ("low", "Low"),
                            ("moderate", "Moderate"),
                            ("severe", "Severe"),
                        ],
                        help_text="Empty when not scored.",
                        max_length=10,
                    ),
                ),
                ("waiting_since", models.DateTimeField(default=django.utils.timezone.now)),
                ("deadline", models.DateTimeField(null=True)),
                (
                    "topics",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.CharField(max_length=20), default=list, size=None
                    ),
                ),
                (
                    "stressors",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.CharField(max_length=20), default=list, size=None
                    ),
                ),
                ("claim_expires_at", models.DateTimeField(null=True)),
                (
                    "passed_by",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.BigIntegerField(), default=list, size=None
                    ),
                ),
                (
                    "claimed_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="claims",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "forum",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="cases",
                        to="triage.forum",
                    ),
                ),
                (
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="cases", to="triage.member"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Alert",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "cause",
                    models.CharField(
                        choices=[
                            ("escalated", "A case was escalated and needs a clinician"),
                            (
                                "held",
                                "A member with an urgent case withdrew consent, and the case is held for a clinician",
                            ),
                            ("handed_over", "A case was handed over and needs a clinician"),
                            ("follow_up", "A follow-up is due"),
                            ("new_post", "There is a new urgent post in a clinician's case"),
                            ("no_action", "An acknowledged case has had no action in time"),
                            ("severe_overdue", "A severe case is overdue"),
                            ("urgent_overdue", "Urgent cases are overdue"),
                            ("scorer_stalled", "Posts are not being scored"),
                            ("feed_silent", "A forum has sent nothing for longer than is usual"),
                            ("hold_expired", "A held case was erased before a clinician closed it"),
                            ("your_case", "There is a new urgent post in a case of yours"),
                            ("test", "This is a test page"),
                        ],
                        max_length=20,
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "step",
                    models.SmallIntegerField(
                        default=-1, help_text="The last step of the ladder that was paged."
                    ),
                ),
                ("round", models.PositiveIntegerField(default=0, help_text="How many times pages went out.")),
                ("next_step_at", models.DateTimeField(default=django.utils.timezone.now, null=True)),
                ("acknowledged_at", models.DateTimeField(null=True)),
                ("ended_at", models.DateTimeField(null=True)),
                (
                    "acknowledged_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "first_to",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "case",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="alerts",
                        to="triage.case",
                    ),
                ),
                (
                    "forum",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="triage.forum",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Channel",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("label", models.CharField(max_length=100)),
                ("url", triage.models.fields.EncryptedField()),
                (
                    "user",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="channels",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["label"],
            },
        ),
        migrations.CreateModel(
            name="ClinicalEntry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("assessment", "Assessment"),
                            ("contacted", "Contacted the member"),
                            ("referred", "Referred"),
                            ("emergency", "Called emergency services"),
                            ("safety_plan", "Made a safety plan"),
                            ("note", "Note"),
                            ("hand_over", "Handed over"),
                        ],
                        max_length=20,
                    ),
                ),
                ("text", models.TextField(blank=True)),
                (
                    "level",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("none", "No sign of risk"),
                            ("low", "Low"),
                            ("moderate", "Moderate"),
                            ("severe", "Severe"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "checked",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(),
                        default=list,
                        help_text="Checklist items, as they were worded.",
                        size=None,
                    ),
                ),
                (
                    "by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "case",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="clinical_entries",
                        to="triage.case",
                    ),
                ),
            ],
            options={
                "ordering": ["at", "pk"],
            },
        ),
        migrations.CreateModel(
            name="Decision",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                (
                    "outcome",
                    models.CharField(
                        choices=[
                            ("no_action", "No action"),
                            ("responded", "Responded"),
                            ("watch", "Watch"),
                            ("escalate", "Escalated"),
                            ("pass", "Passed"),
                            ("follow_up", "Follow-up set by a clinician"),
                            ("returned", "Returned to the moderators"),
                            ("closed", "Closed by a clinician"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "level",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("none", "No sign of risk"),
                            ("low", "Low"),
                            ("moderate", "Moderate"),
                            ("severe", "Severe"),
                        ],
                        help_text="As the case showed it.",
                        max_length=10,
                    ),
                ),
                (
                    "corrected_level",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("none", "No sign of risk"),
                            ("low", "Low"),
                            ("moderate", "Moderate"),
                            ("severe", "Severe"),
                        ],
                        max_length=10,
                    ),
                ),
                ("note", models.TextField(blank=True)),
                (
                    "shown_revisions",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.BigIntegerField(), default=list, size=None
                    ),
                ),
                (
                    "shown_scores",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.BigIntegerField(), default=list, size=None
                    ),
                ),
                ("reopened_at", models.DateTimeField(null=True)),
                (
                    "by",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="decisions",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "case",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="decisions",
                        to="triage.case",
                    ),
                ),
            ],
            options={
                "ordering": ["at", "pk"],
            },
        ),
        migrations.CreateModel(
            name="Delivery",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("round", models.PositiveIntegerField()),
                (
                    "route",
                    models.CharField(
                        choices=[("app", "in the app"), ("email", "by e-mail"), ("apprise", "by channel")],
                        max_length=10,
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "due_at",
                    models.DateTimeField(
                        help_text="The next attempt. Empty once sent or given up.", null=True
                    ),
                ),
                ("attempts", models.PositiveIntegerField(default=0)),
                ("sent_at", models.DateTimeField(null=True)),
                ("error", models.CharField(blank=True, max_length=200)),
                (
                    "alert",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="deliveries",
                        to="triage.alert",
                    ),
                ),
                (
                    "channel",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="triage.channel",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Discourse",
            fields=[
                (
                    "forum",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="discourse",
                        serialize=False,
                        to="triage.forum",
                    ),
                ),
                ("url", models.CharField(max_length=500)),
                ("api_key", triage.models.fields.EncryptedField()),
                ("username", models.CharField(max_length=100)),
                ("group", models.CharField(max_length=100)),
                ("group_number", models.BigIntegerField(help_text="Discourse's id for the consent group.")),
                ("policy_version", models.CharField(max_length=100)),
                ("hook_secret", triage.models.fields.EncryptedField()),
                (
                    "newest_post",
                    models.BigIntegerField(help_text="The highest post id that polling has seen.", null=True),
                ),
                (
                    "requests",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.DateTimeField(),
                        default=list,
                        help_text="Those of the last minute.",
                        size=None,
                    ),
                ),
                (
                    "paused_until",
                    models.DateTimeField(help_text="As the forum asked with Retry-After.", null=True),
                ),
                ("problem", models.CharField(blank=True, max_length=300)),
                ("connected_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("polled_at", models.DateTimeField(null=True)),
                ("reconciled_at", models.DateTimeField(null=True)),
                ("pinged_at", models.DateTimeField(null=True)),
                ("post_hook_at", models.DateTimeField(null=True)),
                ("group_hook_at", models.DateTimeField(null=True)),
                ("bad_signature_at", models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Hush",
            fields=[
                (
                    "forum",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="hush",
                        serialize=False,
                        to="triage.forum",
                    ),
                ),
                ("after", models.DateTimeField(help_text="The last slot before the silence.")),
            ],
        ),
        migrations.CreateModel(
            name="ReplyHook",
            fields=[
                (
                    "forum",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="reply_hook",
                        serialize=False,
                        to="triage.forum",
                    ),
                ),
                ("url", models.CharField(max_length=500)),
                ("secret", triage.models.fields.EncryptedField()),
            ],
        ),
        migrations.CreateModel(
            name="ReplyKit",
            fields=[
                (
                    "forum",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="reply_kit",
                        serialize=False,
                        to="triage.forum",
                    ),
                ),
                ("crisis_lines", models.TextField(blank=True)),
                (
                    "templates",
                    models.JSONField(
                        default=triage.text.reply_templates.first_templates,
                        help_text="Each has a name, a title and a text.",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Arrival",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("slot", models.DateTimeField()),
                (
                    "forum",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="arrivals",
                        to="triage.forum",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ApiToken",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("hint", models.CharField(help_text="The token's last characters.", max_length=4)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("revoked_at", models.DateTimeField(null=True)),
                (
                    "forum",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="tokens", to="triage.forum"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Draft",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.UUIDField()),
                ("title", models.CharField(blank=True, max_length=255)),
                ("text", models.TextField(blank=True)),
                (
                    "by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "case",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="triage.case",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Escalation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("reason", models.TextField(blank=True)),
                (
                    "level",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("none", "No sign of risk"),
                            ("low", "Low"),
                            ("moderate", "Moderate"),
                            ("severe", "Severe"),
                        ],
                        max_length=10,
                    ),
                ),
                ("at", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                (
                    "acknowledged_at",
                    models.DateTimeField(help_text="When a clinician first took it.", null=True),
                ),
                ("action_due_at", models.DateTimeField(null=True)),
                ("ended_at", models.DateTimeField(null=True)),
                (
                    "by",
                    models.ForeignKey(
                        help_text="Empty for a hold.",
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "case",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="escalations",
                        to="triage.case",
                    ),
                ),
                (
                    "clinician",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="escalations",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Import",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("dry_run", models.BooleanField()),
                ("size", models.BigIntegerField()),
                ("has_consent_list", models.BooleanField()),
                (
                    "stage",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("checking", "Checking"),
                            ("asking", "Needs your answer"),
                            ("reading", "Reading"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                            ("stopped", "Stopped"),
                        ],
                        default="waiting",
                        max_length=10,
                    ),
                ),
                (
                    "answers",
                    models.JSONField(default=dict, help_text="Emptied at the end: one can be a member's id."),
                ),
                ("questions", models.JSONField(default=list)),
                ("error", models.TextField(blank=True)),
                (
                    "attempts",
                    models.PositiveSmallIntegerField(default=0, help_text="Since a row was last dealt with."),
                ),
                ("format", models.CharField(blank=True, max_length=30)),
                ("unit", models.CharField(blank=True, max_length=10)),
                ("columns", models.JSONField(default=dict)),
                ("of_one_person", models.BooleanField(default=False)),
                ("rows", models.BigIntegerField(default=0)),
                ("granted", models.BigIntegerField(default=0)),
                ("counts", models.JSONField(default=dict, help_text="How many rows have had each outcome.")),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("changed_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "forum",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="imports", to="triage.forum"
                    ),
                ),
                (
                    "started_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["-pk"],
            },
        ),
        migrations.CreateModel(
            name="Invitation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("expires_at", models.DateTimeField()),
                (
                    "email",
                    models.EmailField(
                        blank=True, help_text="Empty in the first admin's link.", max_length=254, unique=True
                    ),
                ),
                (
                    "role",
                    models.CharField(
                        choices=[("moderator", "Moderator"), ("clinician", "Clinician"), ("admin", "Admin")],
                        max_length=10,
                    ),
                ),
                ("all_forums", models.BooleanField(default=False)),
                ("forums", models.ManyToManyField(blank=True, related_name="+", to="triage.forum")),
                (
                    "issued_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="LeftOut",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("reason", models.CharField(max_length=20)),
                (
                    "numbers",
                    django.contrib.postgres.fields.ArrayField(base_field=models.BigIntegerField(), size=None),
                ),
                (
                    "upload",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="left_out",
                        to="triage.import",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Membership",
            fields=[
                (
                    "member",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="membership",
                        serialize=False,
                        to="triage.member",
                    ),
                ),
                (
                    "listed",
                    models.BooleanField(default=True, help_text="Seen by the present reading of the group."),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Errand",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("newest", "Read the newest posts"),
                            ("gap", "Read back to the post with the subject's id"),
                            ("past_week", "Read the past week again"),
                            ("everything", "Read the whole forum again"),
                            ("post", "Check the post with the subject's id"),
                            ("place", "Fetch a post by its topic and number"),
                            ("topic", "Check a topic"),
                            ("categories", "See which categories are restricted"),
                            ("joins", "See who joined the group last"),
                            ("roster", "Read the whole group"),
                            ("member", "Check that a member is still in the group"),
                            ("history", "List a member's posts"),
                        ],
                        max_length=10,
                    ),
                ),
                ("subject", models.BigIntegerField(default=0)),
                ("number", models.BigIntegerField(default=0)),
                ("position", models.BigIntegerField(default=0, help_text="How far a long errand has got.")),
                (
                    "urgency",
                    models.PositiveSmallIntegerField(
                        choices=[(0, "Reply"), (1, "Live"), (2, "Recent"), (3, "Background")]
                    ),
                ),
                (
                    "asked",
                    models.PositiveIntegerField(default=0, help_text="Rises when it is asked for again."),
                ),
                ("failures", models.PositiveIntegerField(default=0)),
                ("due_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "member",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="triage.member",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ConsentChange",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("granted", models.BooleanField()),
                ("policy_version", models.CharField(blank=True, max_length=100)),
                (
                    "via",
                    models.CharField(
                        choices=[
                            ("forum", "the forum"),
                            ("file", "a list of consenting members"),
                            ("member", "the member's own page"),
                            ("admin", "an admin"),
                            ("ledger", "the record of erasures"),
                        ],
                        max_length=10,
                    ),
                ),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "member",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="consent_changes",
                        to="triage.member",
                    ),
                ),
            ],
            options={
                "ordering": ["at", "pk"],
            },
        ),
        migrations.CreateModel(
            name="Note",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                ("text", models.TextField()),
                (
                    "by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "case",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="notes", to="triage.case"
                    ),
                ),
            ],
            options={
                "ordering": ["at", "pk"],
            },
        ),
        migrations.CreateModel(
            name="Removal",
            fields=[
                (
                    "post",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="removal",
                        serialize=False,
                        to="triage.post",
                    ),
                ),
                ("topic", models.CharField(db_index=True, max_length=255)),
            ],
        ),
        migrations.CreateModel(
            name="Reply",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "key",
                    models.UUIDField(
                        help_text="Made with the form, and sent along with every attempt.", unique=True
                    ),
                ),
                ("title", models.CharField(max_length=255)),
                ("text", models.TextField()),
                (
                    "progress",
                    models.CharField(
                        choices=[
                            ("waiting", "Sending"),
                            ("unsure", "Waiting for the forum to confirm"),
                            ("sent", "Sent"),
                            ("failed", "Not sent"),
                            ("unknown", "Could not be confirmed"),
                        ],
                        default="waiting",
                        max_length=10,
                    ),
                ),
                ("problem", models.CharField(blank=True, max_length=500)),
                (
                    "asked_at",
                    models.DateTimeField(
                        default=django.utils.timezone.now, help_text="When someone last pressed send."
                    ),
                ),
                (
                    "tried_at",
                    models.DateTimeField(help_text="The last attempt that may have arrived.", null=True),
                ),
                ("due_at", models.DateTimeField(help_text="When a worker next acts on it.", null=True)),
                ("sent_at", models.DateTimeField(null=True)),
                (
                    "flagged",
                    models.BooleanField(
                        default=False, help_text="The case was told of this attempt's trouble."
                    ),
                ),
                (
                    "by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "case",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="replies", to="triage.case"
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="ResetLink",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("expires_at", models.DateTimeField()),
                (
                    "issued_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="reset_links",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Review",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "finding",
                    models.CharField(choices=[("agreed", "Agreed"), ("disputed", "Disputed")], max_length=10),
                ),
                ("comment", models.TextField(blank=True)),
                (
                    "by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "decision",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="reviews",
                        to="triage.decision",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Revision",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField(help_text="In order of arrival, from 1.")),
                ("title", models.TextField(blank=True)),
                ("text", models.TextField(blank=True)),
                ("digest", models.CharField(help_text="Of the words as they were sent.", max_length=40)),
                (
                    "quoted",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.BigIntegerField(),
                        help_text="The members whose words it quotes.",
                        null=True,
                        size=None,
                    ),
                ),
                ("edited_at", models.DateTimeField(null=True)),
                ("received_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("live", models.BooleanField()),
                (
                    "reading",
                    models.CharField(
                        choices=[
                            ("pending", "The model has not read this yet"),
                            ("scored", "Scored"),
                            ("failed", "The model failed on this post"),
                            ("no_words", "The post has no words for the model to read"),
                            ("too_long", "The post is too long for the model"),
                            ("unsupported_language", "The model was not tested on this language"),
                            ("stopped", "Consent was withdrawn before the model read this"),
                            ("expired", "Retention has erased these words"),
                        ],
                        default="pending",
                        max_length=20,
                    ),
                ),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("leased_until", models.DateTimeField(null=True)),
                (
                    "surfaced",
                    models.BooleanField(
                        default=False, help_text="It waited too long and was put in the queue."
                    ),
                ),
                (
                    "post",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="revisions",
                        to="triage.post",
                    ),
                ),
            ],
            options={
                "default_manager_name": "objects",
            },
        ),
        migrations.AddField(
            model_name="case",
            name="lead",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="triage.revision",
            ),
        ),
        migrations.CreateModel(
            name="Score",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("model", models.CharField(max_length=100)),
                ("language", models.CharField(blank=True, max_length=10)),
                (
                    "level",
                    models.CharField(
                        choices=[
                            ("none", "No sign of risk"),
                            ("low", "Low"),
                            ("moderate", "Moderate"),
                            ("severe", "Severe"),
                        ],
                        max_length=10,
                    ),
                ),
                ("probabilities", models.JSONField()),
                (
                    "relevance",
                    models.FloatField(help_text="How much the post relates to suicide risk, from 0 to 1."),
                ),
                ("about", models.CharField(max_length=10)),
                ("other_at_risk", models.FloatField()),
                ("distress", models.FloatField()),
                ("evidence", models.JSONField(default=list)),
                ("stressors", models.JSONField(default=list)),
                (
                    "topics",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.CharField(max_length=20),
                        default=list,
                        help_text="Those likely enough to show.",
                        size=None,
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "member",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="scores",
                        to="triage.member",
                    ),
                ),
                (
                    "revision",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="scores",
                        to="triage.revision",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Concern",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "why",
                    models.CharField(
                        choices=[
                            ("severe", "Needs reading now"),
                            ("moderate", "Thoughts of suicide"),
                            ("other_at_risk", "Someone else may be at risk"),
                            ("not_scored", "Not scored: needs a person"),
                            ("reply_failed", "A reply may not have arrived"),
                            ("review", "Severe post in recent history"),
                            ("low", "Possible signs of risk"),
                            ("watch_ended", "Watch has ended"),
                            ("returned", "Returned by a clinician"),
                            ("distress", "Struggling"),
                            ("clear", "Scored after a wait: no sign of risk"),
                        ],
                        max_length=20,
                    ),
                ),
                (
                    "level",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("none", "No sign of risk"),
                            ("low", "Low"),
                            ("moderate", "Moderate"),
                            ("severe", "Severe"),
                        ],
                        max_length=10,
                    ),
                ),
                ("since", models.DateTimeField(db_index=True)),
                ("deadline", models.DateTimeField(null=True)),
                ("read_at", models.DateTimeField(null=True)),
                (
                    "case",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="concerns", to="triage.case"
                    ),
                ),
                (
                    "settled_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="settled",
                        to="triage.decision",
                    ),
                ),
                (
                    "revision",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="concerns",
                        to="triage.revision",
                    ),
                ),
                (
                    "score",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="triage.score",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Shift",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "step",
                    models.PositiveSmallIntegerField(
                        choices=[(1, "First on call"), (2, "Second on call"), (3, "Third on call")]
                    ),
                ),
                (
                    "weekday",
                    models.PositiveSmallIntegerField(
                        choices=[
                            (0, "Monday"),
                            (1, "Tuesday"),
                            (2, "Wednesday"),
                            (3, "Thursday"),
                            (4, "Friday"),
                            (5, "Saturday"),
                            (6, "Sunday"),
                        ]
                    ),
                ),
                ("starts", models.TimeField()),
                ("ends", models.TimeField()),
                ("time_zone", models.CharField(max_length=64)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="shifts",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["step", "weekday", "starts"],
            },
        ),
        migrations.CreateModel(
            name="ShiftNote",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                ("text", models.TextField()),
                (
                    "by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "case",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="triage.case",
                    ),
                ),
                (
                    "forum",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="triage.forum"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Site",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "demo",
                    models.BooleanField(help_text="Fixed when the database is first served.", null=True),
                ),
                (
                    "severe_minutes",
                    models.PositiveIntegerField(
                        default=15,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(10080),
                        ],
                        verbose_name="Read a severe case within",
                    ),
                ),
                (
                    "urgent_minutes",
                    models.PositiveIntegerField(
                        default=60,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(10080),
                        ],
                        verbose_name="Read a moderate or unscored case within",
                    ),
                ),
                (
                    "low_minutes",
                    models.PositiveIntegerField(
                        default=1440,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(10080),
                        ],
                        verbose_name="Read a low case within",
                    ),
                ),
                (
                    "acknowledge_minutes",
                    models.PositiveIntegerField(
                        default=5,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(10080),
                        ],
                        verbose_name="Acknowledge a page within",
                    ),
                ),
                (
                    "action_minutes",
                    models.PositiveIntegerField(
                        default=30,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(10080),
                        ],
                        verbose_name="Act on an acknowledged page within",
                    ),
                ),
                (
                    "retention_days",
                    models.PositiveIntegerField(
                        default=365,
                        validators=[
                            django.core.validators.MinValueValidator(7),
                            django.core.validators.MaxValueValidator(36500),
                        ],
                        verbose_name="Keep text for",
                    ),
                ),
                (
                    "checklist",
                    models.TextField(blank=True, max_length=10000, verbose_name="Clinicians' checklist"),
                ),
                (
                    "dead_man_url",
                    triage.models.fields.EncryptedField(blank=True, verbose_name="Dead-man address"),
                ),
                ("smtp_host", models.CharField(blank=True, max_length=255, verbose_name="Mail server")),
                (
                    "smtp_port",
                    models.PositiveIntegerField(
                        default=587,
                        validators=[django.core.validators.MaxValueValidator(65535)],
                        verbose_name="Port",
                    ),
                ),
                (
                    "smtp_security",
                    models.CharField(
                        choices=[("starttls", "STARTTLS"), ("tls", "TLS"), ("none", "None")],
                        default="starttls",
                        max_length=10,
                        verbose_name="Encryption",
                    ),
                ),
                ("smtp_user", models.CharField(blank=True, max_length=255, verbose_name="User name")),
                ("smtp_password", triage.models.fields.EncryptedField(blank=True, verbose_name="Password")),
                ("smtp_sender", models.EmailField(blank=True, max_length=254, verbose_name="Send from")),
            ],
            options={
                "constraints": [models.CheckConstraint(condition=models.Q(("id", 1)), name="one_site")],
            },
        ),
        migrations.CreateModel(
            name="TextReading",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "purpose",
                    models.CharField(
                        choices=[
                            ("quality", "Routine quality review"),
                            ("incident", "Review of an incident"),
                            ("complaint", "Complaint"),
                            ("supervision", "Supervision or support of staff"),
                            ("legal", "Legal or regulatory request"),
                        ],
                        max_length=20,
                    ),
                ),
                ("reason", models.TextField()),
                (
                    "by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "decision",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="text_readings",
                        to="triage.decision",
                    ),
                ),
            ],
            options={
                "ordering": ["at", "pk"],
            },
        ),
        migrations.AddIndex(
            model_name="decision",
            index=models.Index(fields=["by", "-at"], name="decisions_of_user"),
        ),
        migrations.AddIndex(
            model_name="delivery",
            index=models.Index(condition=models.Q(("due_at__isnull", False)), fields=["due_at"], name="due"),
        ),
        migrations.AddIndex(
            model_name="delivery",
            index=models.Index(
                condition=models.Q(("error", ""), _negated=True), fields=["created_at"], name="failed"
            ),
        ),
        migrations.AddField(
            model_name="errand",
            name="discourse",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="errands",
                to="triage.discourse",
            ),
        ),
        migrations.AddField(
            model_name="category",
            name="discourse",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="categories",
                to="triage.discourse",
            ),
        ),
        migrations.AddConstraint(
            model_name="arrival",
            constraint=models.UniqueConstraint(fields=("forum", "slot"), name="one_arrival_per_slot"),
        ),
        migrations.AddConstraint(
            model_name="alert",
            constraint=models.UniqueConstraint(
                condition=models.Q(("ended_at", None)),
                fields=("cause", "forum", "case"),
                name="one_live_alert_per_cause",
                nulls_distinct=False,
            ),
        ),
        migrations.AddConstraint(
            model_name="user",
            constraint=models.CheckConstraint(
                condition=models.Q(("role__in", ["moderator", "clinician", "admin"])), name="known_role"
            ),
        ),
        migrations.AddConstraint(
            model_name="draft",
            constraint=models.UniqueConstraint(fields=("case", "by"), name="one_draft_each"),
        ),
        migrations.AddConstraint(
            model_name="escalation",
            constraint=models.UniqueConstraint(
                condition=models.Q(("ended_at", None)), fields=("case",), name="one_open_escalation"
            ),
        ),
        migrations.AddIndex(
            model_name="member",
            index=models.Index(
                condition=models.Q(("held_until__isnull", False)), fields=["held_until"], name="held"
            ),
        ),
        migrations.AddIndex(
            model_name="member",
            index=models.Index(fields=["forum", "name"], name="members_by_name"),
        ),
        migrations.AddConstraint(
            model_name="member",
            constraint=models.UniqueConstraint(fields=("forum", "external_id"), name="one_member_per_id"),
        ),
        migrations.AddIndex(
            model_name="post",
            index=models.Index(fields=["member", "-created_at"], name="posts_of_member"),
        ),
        migrations.AddIndex(
            model_name="post",
            index=models.Index(
                condition=models.Q(("thread", ""), _negated=True),
                fields=["forum", "thread"],
                name="posts_of_thread",
            ),
        ),
        migrations.AddConstraint(
            model_name="post",
            constraint=models.UniqueConstraint(fields=("forum", "external_id"), name="one_post_per_id"),
        ),
        migrations.AddIndex(
            model_name="reply",
            index=models.Index(
                condition=models.Q(("due_at__isnull", False)), fields=["due_at"], name="replies_due"
            ),
        ),
        migrations.AddIndex(
            model_name="revision",
            index=models.Index(
                condition=models.Q(("reading", "pending")), fields=["live", "id"], name="pending"
            ),
        ),
        migrations.AddIndex(
            model_name="revision",
            index=models.Index(
                condition=models.Q(("live", True), ("reading", "pending"), ("surfaced", False)),
                fields=["received_at"],
                name="waiting",
            ),
        ),
        migrations.AddIndex(
            model_name="revision",
            index=django.contrib.postgres.indexes.GinIndex(
                condition=models.Q(("quoted__isnull", False)), fields=["quoted"], name="quoting"
            ),
        ),
        migrations.AddConstraint(
            model_name="revision",
            constraint=models.UniqueConstraint(fields=("post", "number"), name="one_revision_per_number"),
        ),
        migrations.AddIndex(
            model_name="case",
            index=models.Index(
                condition=models.Q(("state", "queued")),
                fields=["band", "deadline", "waiting_since", "id"],
                name="queue",
            ),
        ),
        migrations.AddIndex(
            model_name="case",
            index=models.Index(
                condition=models.Q(("state", "watched")), fields=["watch_until"], name="watched"
            ),
        ),
        migrations.AddIndex(
            model_name="case",
            index=models.Index(condition=models.Q(("state", "closed")), fields=["-closed_at"], name="closed"),
        ),
        migrations.AddConstraint(
            model_name="case",
            constraint=models.UniqueConstraint(
                condition=models.Q(("state", "closed"), _negated=True),
                fields=("member",),
                name="one_open_case_per_member",
            ),
        ),
        migrations.AddConstraint(
            model_name="case",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("state", "watched"), _negated=True),
                    ("watch_until__isnull", False),
                    _connector="OR",
                ),
                name="a_watch_ends",
            ),
        ),
        migrations.AddIndex(
            model_name="score",
            index=models.Index(fields=["member", "-relevance"], name="short_profile"),
        ),
        migrations.AddConstraint(
            model_name="score",
            constraint=models.UniqueConstraint(fields=("revision", "model"), name="one_score_per_model"),
        ),
        migrations.AddIndex(
            model_name="errand",
            index=models.Index(fields=["discourse", "urgency", "due_at", "id"], name="errands_in_turn"),
        ),
        migrations.AddConstraint(
            model_name="errand",
            constraint=models.UniqueConstraint(
                fields=("discourse", "kind", "subject", "number"), name="one_errand"
            ),
        ),
        migrations.AddConstraint(
            model_name="category",
            constraint=models.UniqueConstraint(fields=("discourse", "number"), name="one_category_per_id"),
        ),
    ]
