"""Fault drills: real processes are killed, frozen and starved while posts arrive and moderators work."""
