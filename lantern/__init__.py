"""Sets Lantern up and runs its processes. Importing it needs only the standard library."""
