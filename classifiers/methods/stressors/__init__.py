"""The stressor pipeline of Du and others (2018)."""
