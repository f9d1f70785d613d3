"""The Django app: intake, the queue, escalation and the audit log."""
