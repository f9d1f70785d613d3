"""Retraining, and trying candidates, in a worker that gives way to all others."""
