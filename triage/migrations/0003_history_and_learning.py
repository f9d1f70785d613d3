import datetime
import uuid

import django.contrib.postgres.fields
import django.contrib.postgres.indexes
import django.core.validators
import django.db.models.deletion
import django.db.models.functions.comparison
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("triage", "0002_guards"),
    ]

    operations = [
        migrations.CreateModel(
            name="BlindReview",
            fields=[
                (
                    "score",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="blind_review",
                        serialize=False,
                        to="triage.score",
                    ),
                ),
                ("chance", models.FloatField(help_text="That it had of being picked.")),
                (
                    "lot",
                    models.FloatField(
                        help_text="Random. The lowest is drawn first, so those read are a fair sample."
                    ),
                ),
                ("scored_at", models.DateTimeField()),
                ("drawn", models.BooleanField(default=False)),
                ("reviewed", models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name="Bundle",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "standing",
                    models.CharField(
                        choices=[
                            ("checking", "Being checked"),
                            ("shadow", "In shadow"),
                            ("live", "Live"),
                            ("replaced", "Replaced"),
                            ("refused", "Refused"),
                            ("discarded", "Discarded"),
                        ],
                        default="checking",
                        max_length=10,
                    ),
                ),
                (
                    "language",
                    models.CharField(
                        blank=True,
                        choices=[("en", "English"), ("es", "Spanish")],
                        help_text="Empty until checked.",
                        max_length=10,
                    ),
                ),
                ("version", models.CharField(blank=True, max_length=100)),
                ("added", models.BooleanField(help_text="It was made outside the app.")),
                ("problem", models.TextField(blank=True, help_text="Why Lantern refused or discarded it.")),
                ("hard_cases", models.JSONField(default=list)),
                (
                    "compared_with",
                    models.CharField(blank=True, help_text="The live model's version.", max_length=100),
                ),
                ("compared_at", models.DateTimeField(null=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("promoted_at", models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Correction",
            fields=[
                (
                    "revision",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="correction",
                        serialize=False,
                        to="triage.revision",
                    ),
                ),
                (
                    "stressors",
                    models.JSONField(help_text="Shaped like a score's. Empty if staff removed them all."),
                ),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="DayTotal",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("day", models.DateField(help_text="In UTC.")),
                ("sums", models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name="Digest",
            fields=[
                (
                    "post",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="triage.post",
                    ),
                ),
                ("written_at", models.DateTimeField()),
                (
                    "marks",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.CharField(max_length=40),
                        help_text='Such as "level low", "stressor work" and "emotion fear".',
                        size=None,
                    ),
                ),
                (
                    "sums",
                    models.JSONField(
                        help_text="The member model's digest. None if it could not read it.", null=True
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Digested",
            fields=[
                (
                    "member",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="triage.member",
                    ),
                ),
                ("model", models.CharField(max_length=100)),
            ],
        ),
        migrations.CreateModel(
            name="DriftWarning",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "measure",
                    models.CharField(help_text="One of Drifting, or the code of a language.", max_length=30),
                ),
                ("days", models.PositiveSmallIntegerField(help_text="How many days `after` covers.")),
                ("before", models.FloatField()),
                ("after", models.FloatField()),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                ("noted_at", models.DateTimeField(null=True)),
            ],
            options={
                "ordering": ["-at", "pk"],
            },
        ),
        migrations.CreateModel(
            name="Due",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("post", models.BigIntegerField(null=True)),
                (
                    "pressing",
                    models.BooleanField(help_text="The post is live, or someone has the page open."),
                ),
            ],
        ),
        migrations.CreateModel(
            name="FilePart",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("file", models.CharField(max_length=10)),
                ("data", models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name="Image",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("digest", models.CharField(help_text="Of the file as it was sent.", max_length=40)),
                ("jpeg", models.BinaryField()),
                ("blurred", models.BinaryField(help_text="A JPEG in which nothing can be made out.")),
                ("animated", models.BooleanField(help_text="Only the first frame was kept.")),
                ("received_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("live", models.BooleanField()),
                (
                    "model",
                    models.CharField(
                        db_index=True, help_text="The image model that last tried it.", max_length=100
                    ),
                ),
                (
                    "score",
                    models.FloatField(help_text="The highest that any image model has given it.", null=True),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="KeyPrint",
            fields=[
                ("purpose", models.CharField(max_length=20, primary_key=True, serialize=False)),
                ("fingerprint", models.CharField(max_length=40)),
            ],
        ),
        migrations.CreateModel(
            name="Lesson",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Link",
            fields=[
                (
                    "member",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="link",
                        serialize=False,
                        to="triage.member",
                    ),
                ),
                ("person", models.UUIDField(db_index=True)),
                (
                    "key",
                    models.CharField(
                        help_text="What the ledger calls it, once undone.", max_length=40, unique=True
                    ),
                ),
                ("linked_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Rereading",
            fields=[
                (
                    "language",
                    models.CharField(
                        choices=[("en", "English"), ("es", "Spanish")],
                        max_length=10,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("due_at", models.DateTimeField()),
                ("after_member", models.BigIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="Retraining",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "token",
                    models.UUIDField(
                        default=uuid.uuid4,
                        help_text="Written into its bundle, and so into any trained from that.",
                        unique=True,
                    ),
                ),
                ("language", models.CharField(choices=[("en", "English"), ("es", "Spanish")], max_length=10)),
                (
                    "progress",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("running", "Running"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                            ("cancelled", "Cancelled"),
                        ],
                        default="waiting",
                        max_length=10,
                    ),
                ),
                ("percent", models.PositiveSmallIntegerField(default=0)),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("problem", models.TextField(blank=True)),
                ("posts", models.PositiveIntegerField(default=0)),
                ("members", models.PositiveIntegerField(default=0)),
                ("started_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="ShadowScore",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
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
                ("expected_rank", models.FloatField(help_text="From 0 for none to 3 for severe.")),
                (
                    "live_level",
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
                (
                    "recent",
                    models.BooleanField(default=False, help_text="It is among the latest live posts."),
                ),
                (
                    "team_level",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("none", "No sign of risk"),
                            ("low", "Low"),
                            ("moderate", "Moderate"),
                            ("severe", "Severe"),
                        ],
                        help_text="Empty if not compared.",
                        max_length=10,
                    ),
                ),
                (
                    "weight",
                    models.FloatField(default=0, help_text="How many posts the judged post stands for."),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Signal",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "accounts",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.BigIntegerField(), help_text="In order.", size=None, unique=True
                    ),
                ),
                ("model", models.CharField(max_length=100)),
                (
                    "windows",
                    models.JSONField(
                        help_text="For each: its days, its posts, and the probabilities, if any."
                    ),
                ),
                ("made_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "ages_at",
                    models.DateTimeField(db_index=True, help_text="When a post leaves a window.", null=True),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Sweep",
            fields=[
                ("model", models.CharField(max_length=100, primary_key=True, serialize=False)),
                ("before", models.BigIntegerField(help_text="Members with a lower key are still to do.")),
            ],
        ),
        migrations.CreateModel(
            name="Tally",
            fields=[
                (
                    "measure",
                    models.CharField(
                        choices=[
                            ("posts", "Posts"),
                            ("urgent_posts", "Urgent Posts"),
                            ("stressors", "Stressors"),
                            ("topics", "Topics"),
                            ("scores", "Scores"),
                            ("read", "Read"),
                            ("unread", "Unread"),
                            ("backlog", "Backlog"),
                            ("open_cases", "Open Cases"),
                            ("escalations", "Escalations"),
                            ("judgements", "Judgements"),
                        ],
                        max_length=20,
                    ),
                ),
                ("start", models.IntegerField()),
                ("forum_id", models.BigIntegerField()),
                (
                    "key",
                    models.TextField(
                        db_collation="C", help_text="The kind of thing counted, as words with spaces between."
                    ),
                ),
                ("count", models.BigIntegerField()),
                (
                    "total",
                    models.BigIntegerField(help_text="Of the milliseconds that a measure of waits adds up."),
                ),
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "measure",
                        "span",
                        "start",
                        "forum_id",
                        "key",
                        blank=True,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("span", models.IntegerField()),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="TallyChange",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "measure",
                    models.CharField(
                        choices=[
                            ("posts", "Posts"),
                            ("urgent_posts", "Urgent Posts"),
                            ("stressors", "Stressors"),
                            ("topics", "Topics"),
                            ("scores", "Scores"),
                            ("read", "Read"),
                            ("unread", "Unread"),
                            ("backlog", "Backlog"),
                            ("open_cases", "Open Cases"),
                            ("escalations", "Escalations"),
                            ("judgements", "Judgements"),
                        ],
                        max_length=20,
                    ),
                ),
                ("start", models.IntegerField()),
                ("forum_id", models.BigIntegerField()),
                (
                    "key",
                    models.TextField(
                        db_collation="C", help_text="The kind of thing counted, as words with spaces between."
                    ),
                ),
                ("count", models.BigIntegerField()),
                (
                    "total",
                    models.BigIntegerField(help_text="Of the milliseconds that a measure of waits adds up."),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="TrainingConsent",
            fields=[
                (
                    "member",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="training_consent",
                        serialize=False,
                        to="triage.member",
                    ),
                ),
                (
                    "key",
                    models.CharField(
                        help_text="What the tombstone of a withdrawal would bear.", max_length=40, unique=True
                    ),
                ),
                (
                    "via",
                    models.CharField(
                        choices=[
                            ("forum", "the forum"),
                            ("file", "a list of consenting members"),
                            ("member", "the member's own page"),
                            ("admin", "an admin"),
                            ("ledger", "the record of erasures"),
                            ("link", "a linked account"),
                        ],
                        max_length=10,
                    ),
                ),
                ("at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="VerdictCount",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("day", models.DateField(db_index=True, help_text="On which the posts were scored, in UTC.")),
                ("language", models.CharField(blank=True, max_length=10)),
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
                        help_text="The model's.",
                        max_length=10,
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
                            ("distress", "Read as time allows"),
                            ("clear", "Scored after a wait: no sign of risk"),
                            ("sampled", "Read as time allows"),
                        ],
                        max_length=20,
                    ),
                ),
                ("chance", models.FloatField()),
                ("sampled", models.IntegerField(default=0)),
                ("lapsed", models.IntegerField(default=0)),
                ("judged", models.IntegerField(default=0)),
                ("urgent", models.IntegerField(default=0)),
                (
                    "false_alarms",
                    models.IntegerField(default=0, help_text="Cases, where the others count posts."),
                ),
                ("unsupported", models.IntegerField(default=0, help_text="Not scored, for their language.")),
                ("merged", models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name="Worker",
            fields=[
                (
                    "name",
                    models.CharField(
                        help_text="The same after a restart.",
                        max_length=40,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("queue", models.CharField(max_length=100)),
                ("host", models.CharField(max_length=255)),
                ("started_at", models.DateTimeField()),
                (
                    "well_at",
                    models.DateTimeField(help_text="When it was last seen running, with no job stuck."),
                ),
                ("restarts", models.PositiveIntegerField(default=0, help_text="After a crash or a hang.")),
                ("posts_read", models.BigIntegerField(default=0, help_text="Since it started.")),
            ],
            options={
                "ordering": ["name"],
            },
        ),
        migrations.RemoveIndex(
            model_name="case",
            name="watched",
        ),
        migrations.RemoveIndex(
            model_name="case",
            name="closed",
        ),
        migrations.RemoveIndex(
            model_name="post",
            name="posts_of_thread",
        ),
        migrations.AddField(
            model_name="decision",
            name="corrected_revision",
            field=models.BigIntegerField(help_text="The shown wording that has that level.", null=True),
        ),
        migrations.AddField(
            model_name="pulse",
            name="answered_at",
            field=models.DateTimeField(help_text="When a wake-up last reached a worker.", null=True),
        ),
        migrations.AddField(
            model_name="score",
            name="queued",
            field=models.BooleanField(
                db_default=False,
                default=False,
                help_text="It gave a reason for a person to read a live post.",
            ),
        ),
        migrations.AddField(
            model_name="site",
            name="review_percent",
            field=models.PositiveSmallIntegerField(
                default=2,
                validators=[django.core.validators.MaxValueValidator(100)],
                verbose_name="Posts picked for blind review",
            ),
        ),
        migrations.AddField(
            model_name="site",
            name="review_turn_percent",
            field=models.PositiveSmallIntegerField(
                default=20,
                validators=[
                    django.core.validators.MinValueValidator(1),
                    django.core.validators.MaxValueValidator(100),
                ],
                verbose_name="Share of “Next” for blind review",
            ),
        ),
        migrations.AlterField(
            model_name="auditentry",
            name="event",
            field=models.CharField(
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
                    ("training_allowed", "Consent to training given"),
                    ("training_refused", "Consent to training withdrawn"),
                    ("member_erased", "Member Erased"),
                    ("member_linked", "Account linked"),
                    ("member_unlinked", "Account unlinked"),
                    ("posts_erased", "Posts Erased"),
                    ("post_deleted", "Post Deleted"),
                    ("post_recovered", "Post Recovered"),
                    ("posts_imported", "Posts Imported"),
                    ("member_page_opened", "Member opened their own page"),
                    ("data_downloaded", "Member downloaded their data"),
                    ("excerpt_read", "Excerpt Read"),
                    ("case_read", "Case Read"),
                    ("history_read", "History Read"),
                    ("image_seen", "Image Seen"),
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
                    ("stressors_corrected", "Stressors Corrected"),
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
                    ("drift_found", "Change in posts found"),
                    ("drift_noted", "Change in posts noted"),
                    ("retraining_started", "Retraining Started"),
                    ("retraining_cancelled", "Retraining Cancelled"),
                    ("retraining_failed", "Retraining Failed"),
                    ("read_for_training", "Posts read for training"),
                    ("model_added", "Model Added"),
                    ("model_refused", "Model Refused"),
                    ("model_discarded", "Model Discarded"),
                    ("model_promoted", "Model Promoted"),
                    ("model_rolled_back", "Model Rolled Back"),
                    ("model_exported", "Model Exported"),
                    ("exported", "Exported"),
                    ("backup_made", "Backup Made"),
                    ("backup_restored", "Backup Restored"),
                    ("cut_accepted", "Loss of the log's end accepted"),
                ],
                max_length=30,
            ),
        ),
        migrations.AlterField(
            model_name="case",
            name="why",
            field=models.CharField(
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
                    ("distress", "Read as time allows"),
                    ("clear", "Scored after a wait: no sign of risk"),
                    ("sampled", "Read as time allows"),
                ],
                default="distress",
                max_length=20,
            ),
        ),
        migrations.AlterField(
            model_name="concern",
            name="why",
            field=models.CharField(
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
                    ("distress", "Read as time allows"),
                    ("clear", "Scored after a wait: no sign of risk"),
                    ("sampled", "Read as time allows"),
                ],
                max_length=20,
            ),
        ),
        migrations.AlterField(
            model_name="consentchange",
            name="via",
            field=models.CharField(
                choices=[
                    ("forum", "the forum"),
                    ("file", "a list of consenting members"),
                    ("member", "the member's own page"),
                    ("admin", "an admin"),
                    ("ledger", "the record of erasures"),
                    ("link", "a linked account"),
                ],
                max_length=10,
            ),
        ),
        migrations.AddIndex(
            model_name="case",
            index=models.Index(
                models.F("state"),
                models.F("band"),
                django.db.models.functions.comparison.Coalesce(
                    "deadline", models.Value(datetime.datetime(9000, 1, 1, 0, 0, tzinfo=datetime.UTC))
                ),
                models.F("waiting_since"),
                models.F("id"),
                condition=models.Q(("state", "closed"), _negated=True),
                name="open_by_place",
            ),
        ),
        migrations.AddIndex(
            model_name="case",
            index=models.Index(
                models.F("forum"),
                models.F("state"),
                models.F("band"),
                django.db.models.functions.comparison.Coalesce(
                    "deadline", models.Value(datetime.datetime(9000, 1, 1, 0, 0, tzinfo=datetime.UTC))
                ),
                models.F("waiting_since"),
                models.F("id"),
                condition=models.Q(("state", "closed"), _negated=True),
                name="open_by_forum",
            ),
        ),
        migrations.AddIndex(
            model_name="case",
            index=models.Index(
                models.F("state"),
                models.F("level"),
                models.F("band"),
                django.db.models.functions.comparison.Coalesce(
                    "deadline", models.Value(datetime.datetime(9000, 1, 1, 0, 0, tzinfo=datetime.UTC))
                ),
                models.F("waiting_since"),
                models.F("id"),
                condition=models.Q(("state", "closed"), _negated=True),
                name="open_of_level",
            ),
        ),
        migrations.AddIndex(
            model_name="case",
            index=models.Index(
                condition=models.Q(("state", "closed")),
                fields=["level", "closed_at", "id"],
                name="closed_of_level",
            ),
        ),
        migrations.AddIndex(
            model_name="case",
            index=models.Index(
                condition=models.Q(("state", "queued")),
                fields=["forum", "waiting_since"],
                name="longest_waiting",
            ),
        ),
        migrations.AddIndex(
            model_name="case",
            index=models.Index(
                condition=models.Q(("state", "watched")), fields=["watch_until", "id"], name="watched"
            ),
        ),
        migrations.AddIndex(
            model_name="case",
            index=models.Index(
                condition=models.Q(("state", "closed")), fields=["closed_at", "id"], name="closed"
            ),
        ),
        migrations.AddIndex(
            model_name="case",
            index=models.Index(
                condition=models.Q(("state", "closed")),
                fields=["forum", "closed_at", "id"],
                name="closed_by_forum",
            ),
        ),
        migrations.AddIndex(
            model_name="case",
            index=django.contrib.postgres.indexes.GinIndex(
                fastupdate=False, fields=["topics", "stressors"], name="cases_by_theme"
            ),
        ),
        migrations.AddIndex(
            model_name="case",
            index=models.Index(
                condition=models.Q(("state", "queued"), ("why", "sampled")),
                fields=["id"],
                name="drawn_for_review",
            ),
        ),
        migrations.AddIndex(
            model_name="concern",
            index=models.Index(condition=models.Q(("read_at", None)), fields=["since"], name="unread"),
        ),
        migrations.AddIndex(
            model_name="concern",
            index=models.Index(
                condition=models.Q(("read_at", None)), fields=["deadline"], name="unread_by_deadline"
            ),
        ),
        migrations.AddIndex(
            model_name="concern",
            index=models.Index(
                condition=models.Q(("settled_by", None), ("why", "severe")),
                fields=["id"],
                name="unsettled_severe",
            ),
        ),
        migrations.AddIndex(
            model_name="post",
            index=models.Index(
                condition=models.Q(("thread", ""), _negated=True),
                fields=["forum", "thread", "created_at"],
                name="posts_of_thread",
            ),
        ),
        migrations.AddIndex(
            model_name="post",
            index=models.Index(
                condition=models.Q(("reply_to", ""), _negated=True),
                fields=["forum", "reply_to"],
                name="replies_to_post",
            ),
        ),
        migrations.AddIndex(
            model_name="revision",
            index=models.Index(
                condition=models.Q(("live", True)), fields=["received_at"], name="live_by_arrival"
            ),
        ),
        migrations.AddField(
            model_name="blindreview",
            name="forum",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="triage.forum",
            ),
        ),
        migrations.CreateModel(
            name="BundleFile",
            fields=[
                (
                    "bundle",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="file",
                        serialize=False,
                        to="triage.bundle",
                    ),
                ),
                ("description", models.BinaryField()),
                ("weights", models.BinaryField()),
            ],
        ),
        migrations.AddField(
            model_name="bundle",
            name="created_by",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="daytotal",
            name="member",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="triage.member",
            ),
        ),
        migrations.AddField(
            model_name="digest",
            name="member",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="triage.member",
            ),
        ),
        migrations.AddField(
            model_name="driftwarning",
            name="forum",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="triage.forum"
            ),
        ),
        migrations.AddField(
            model_name="due",
            name="member",
            field=models.ForeignKey(
                db_constraint=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="triage.member",
            ),
        ),
        migrations.AddField(
            model_name="filepart",
            name="upload",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="parts", to="triage.import"
            ),
        ),
        migrations.AddField(
            model_name="image",
            name="post",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="images",
                to="triage.post",
            ),
        ),
        migrations.AddField(
            model_name="lesson",
            name="member",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="lessons",
                to="triage.member",
            ),
        ),
        migrations.AddField(
            model_name="lesson",
            name="revision",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="triage.revision",
            ),
        ),
        migrations.AddField(
            model_name="retraining",
            name="started_by",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddField(
            model_name="lesson",
            name="retraining",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="lessons", to="triage.retraining"
            ),
        ),
        migrations.AddField(
            model_name="bundle",
            name="retraining",
            field=models.ForeignKey(
                help_text="That its weights descend from.",
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="bundles",
                to="triage.retraining",
            ),
        ),
        migrations.AddField(
            model_name="shadowscore",
            name="bundle",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="shadow_scores",
                to="triage.bundle",
            ),
        ),
        migrations.AddField(
            model_name="shadowscore",
            name="revision",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="triage.revision"
            ),
        ),
        migrations.AddField(
            model_name="signal",
            name="member",
            field=models.ForeignKey(
                help_text="The first account.",
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="triage.member",
            ),
        ),
        migrations.AddField(
            model_name="verdictcount",
            name="forum",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="triage.forum",
            ),
        ),
        migrations.AddIndex(
            model_name="blindreview",
            index=models.Index(condition=models.Q(("drawn", False)), fields=["lot"], name="to_draw"),
        ),
        migrations.AddIndex(
            model_name="blindreview",
            index=models.Index(
                condition=models.Q(("reviewed", False)), fields=["scored_at"], name="to_review"
            ),
        ),
        migrations.AddConstraint(
            model_name="blindreview",
            constraint=models.CheckConstraint(
                condition=models.Q(("chance__gt", 0), ("chance__lte", 1)), name="a_chance"
            ),
        ),
        migrations.AddConstraint(
            model_name="daytotal",
            constraint=models.UniqueConstraint(fields=("member", "day"), name="one_total_per_day"),
        ),
        migrations.AddIndex(
            model_name="digest",
            index=models.Index(fields=["member", "written_at"], name="digests_of_member"),
        ),
        migrations.AddIndex(
            model_name="due",
            index=models.Index(fields=["-pressing", "id"], name="due_in_order"),
        ),
        migrations.AddConstraint(
            model_name="image",
            constraint=models.UniqueConstraint(fields=("post", "digest"), name="one_image_per_digest"),
        ),
        migrations.AddConstraint(
            model_name="retraining",
            constraint=models.UniqueConstraint(
                models.Value(1),
                condition=models.Q(("progress__in", ("waiting", "running"))),
                name="one_retraining_at_a_time",
            ),
        ),
        migrations.AddIndex(
            model_name="lesson",
            index=models.Index(
                condition=models.Q(("revision", None)), fields=["retraining"], name="lost_lessons"
            ),
        ),
        migrations.AddConstraint(
            model_name="bundle",
            constraint=models.UniqueConstraint(
                condition=models.Q(("standing", "live")), fields=("language",), name="one_live_bundle"
            ),
        ),
        migrations.AddConstraint(
            model_name="shadowscore",
            constraint=models.UniqueConstraint(fields=("bundle", "revision"), name="one_shadow_score"),
        ),
        migrations.AddIndex(
            model_name="signal",
            index=django.contrib.postgres.indexes.GinIndex(
                fastupdate=False, fields=["accounts"], name="signals_of_account"
            ),
        ),
        migrations.AddIndex(
            model_name="verdictcount",
            index=models.Index(
                condition=models.Q(("merged", False)), fields=["day"], name="verdicts_to_merge"
            ),
        ),
    ]
