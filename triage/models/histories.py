"""What Lantern keeps about a member's past."""
