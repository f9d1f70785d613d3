from django.db import migrations, models
from django.db.models.functions import Coalesce

# On PostgreSQL 14 nothing kept a cause to one live alert. The one that stays is one that still pages.
END_DOUBLES = """
UPDATE triage_alert SET ended_at = now(), next_step_at = NULL
WHERE ended_at IS NULL AND id NOT IN (
    SELECT DISTINCT ON (cause, forum_id, case_id) id FROM triage_alert WHERE ended_at IS NULL
    ORDER BY cause, forum_id, case_id, acknowledged_at IS NOT NULL, id
)
"""


class Migration(migrations.Migration):
    dependencies = [("triage", "0004_tallies")]

    operations = [
        migrations.RemoveConstraint("alert", "one_live_alert_per_cause"),
        migrations.RunSQL([END_DOUBLES], migrations.RunSQL.noop),
        migrations.AddConstraint(
            "alert",
            models.UniqueConstraint(
                "cause",
                Coalesce("forum", 0),
                Coalesce("case", 0),
                condition=models.Q(ended_at=None),
                name="one_live_alert_per_cause",
            ),
        ),
    ]
