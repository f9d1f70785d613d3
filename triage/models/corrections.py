"""Staff corrections."""
