"""The admin page of models."""
