"""The model that reads a member's history."""
