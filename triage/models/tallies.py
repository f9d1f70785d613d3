"""Roll-ups."""
