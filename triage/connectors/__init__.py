"""What talks to other systems: forums, files and outgoing alerts."""
