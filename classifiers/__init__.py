"""The models that read posts. A plain library: it imports neither Django nor Celery."""
