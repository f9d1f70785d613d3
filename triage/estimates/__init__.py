"""Statistics about the model, as pure functions of counts."""
