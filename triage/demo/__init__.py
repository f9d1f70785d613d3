"""Demo data: an invented forum."""
