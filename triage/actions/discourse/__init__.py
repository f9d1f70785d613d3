"""Keeps Lantern in step with a Discourse site."""
