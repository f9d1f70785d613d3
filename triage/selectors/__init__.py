"""Every read, scoped by role."""
