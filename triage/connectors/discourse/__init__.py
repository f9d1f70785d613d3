"""What Discourse sends and answers. What Lantern does about it is in triage.actions.discourse."""
