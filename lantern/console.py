"""What the launcher tells the person at the terminal."""

import sys


class LaunchError(Exception):
    """Lantern cannot start. The message names the cause and is shown without a traceback."""


def say(message: str) -> None:
    """Reports progress on stderr, which leaves stdout to a command's result."""
    print(message, file=sys.stderr, flush=True)
