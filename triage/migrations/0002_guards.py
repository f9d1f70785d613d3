"""What Django's models cannot express: the audit log's triggers, and the cache's table."""

from typing import Any

from django.core.management import call_command
from django.db import migrations

APPEND_ONLY = """
CREATE FUNCTION triage_audit_guard() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    -- The one change allowed: the sealer gives a row its place in the chain, once.
    IF TG_OP = 'UPDATE' THEN
        IF OLD.position IS NULL AND NEW.position IS NOT NULL
            AND to_jsonb(OLD) - 'position' - 'seal' = to_jsonb(NEW) - 'position' - 'seal' THEN
            RETURN NEW;
        END IF;
    END IF;
    RAISE EXCEPTION 'The audit log is append-only.' USING ERRCODE = 'insufficient_privilege';
END $$;
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE ON triage_auditentry
    FOR EACH ROW EXECUTE FUNCTION triage_audit_guard();
CREATE TRIGGER never_emptied BEFORE TRUNCATE ON triage_auditentry
    FOR EACH STATEMENT EXECUTE FUNCTION triage_audit_guard();
"""


def create_cache_table(apps: Any, schema_editor: Any) -> None:
    call_command("createcachetable", database=schema_editor.connection.alias, verbosity=0)


class Migration(migrations.Migration):
    dependencies = [("triage", "0001_initial")]
    operations = [migrations.RunSQL([APPEND_ONLY]), migrations.RunPython(create_cache_table)]
