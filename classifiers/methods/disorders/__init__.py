"""The disorder classifier of Murarka, Radhakrishnan and Ravichandran (2021)."""
