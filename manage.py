#!/usr/bin/env python3
"""The `lantern` command for a checkout. It sets up .venv and runs in it."""

import os
import sys

if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036
        finder = os.path.join(sys.path[0], "scripts", "python")  # noqa: PTH118
        os.execv(finder, [finder, *sys.argv])

    from lantern import checkout

    checkout.enter()

    from lantern.cli import main

    main()
