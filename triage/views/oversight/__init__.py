"""The audit log, the review of decisions and the dashboard."""
