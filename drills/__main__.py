import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import django

from drills import deployment
from drills.safeguards import SAFEGUARDS
from drills.size import FULL, SHORT, Size
from drills.waiting import Failed
from lantern.console import reporting

STARTED = time.monotonic()
PATIENCE_WITHOUT = 30
"""Without its safeguard Lantern never recovers, and waiting for ever proves no more than this."""
NEEDED_BY = {
    "chores-1": ("kill-chores", "kill-others"),
    "scoring-2": ("kill-scoring", "repeat-messages", "hang-scoring"),
}


def main() -> bool:
    parser = argparse.ArgumentParser(prog="scripts/drills", description="Runs the fault drills.")
    parser.add_argument("drills", nargs="*", metavar="DRILL", help="default: all")
    parser.add_argument("--short", action="store_true", help="a light load, and shorter leases")
    parser.add_argument(
        "--without", choices=SAFEGUARDS, metavar="SAFEGUARD", help=f"take one out: {', '.join(SAFEGUARDS)}"
    )
    parser.add_argument(
        "--safeguards", action="store_true", help="take each out in turn, and check that its drill fails"
    )
    options = parser.parse_args()
    if options.safeguards:
        chosen = [name for name, each in SAFEGUARDS.items() if each.drill in (options.drills or [each.drill])]
        if not chosen:
            parser.error("there is no such drill")
        return all([_is_missed(name) for name in chosen])  # noqa: C419
    if options.without:
        return _without(options.without)
    return _drill(SHORT if options.short else FULL, options.drills)


def _without(name: str) -> bool:
    drill = SAFEGUARDS[name].drill
    size = replace(
        SHORT,
        posts=60,
        moderators=SHORT.moderators if drill == "kill-web" else 0,
        patience=PATIENCE_WITHOUT,
        left_out=tuple(machine for machine, drills in NEEDED_BY.items() if drill not in drills),
        variables=SHORT.variables | {"DRILL_WITHOUT": name},
    )
    return _drill(size, [drill])


def _drill(size: Size, names: list[str]) -> bool:
    folder, passed = Path(tempfile.mkdtemp(prefix="lantern-drill-")), False
    try:
        with deployment.prepared(folder, size) as lantern:
            environment = lantern.environment("drill")
            os.environ.clear()
            os.environ.update(
                environment, DJANGO_SETTINGS_MODULE="triage.settings", LANTERN_LOG_LEVEL="warning"
            )
            django.setup()
            from drills import running

            passed = running.run(lantern, size, names, _report)
    except Failed as failure:
        _report(f"FAILED {failure}")
    if passed or "DRILL_WITHOUT" in size.variables:
        shutil.rmtree(folder)
    else:
        _report(f"The logs are in {folder}")
    return passed


def _is_missed(name: str) -> bool:
    """In a process of its own, since Django reads its settings only once."""
    safeguard = SAFEGUARDS[name]
    command = [sys.executable, "-m", "drills", "--without", name]
    output = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False).stdout
    for failure in (line.partition("FAILED ")[2] for line in output.splitlines()):
        if safeguard.failure in failure:
            _report(f"Without {name}, {safeguard.drill} fails: {failure}")
            return True
    _report(f"FAILED Without {name}, {safeguard.drill} did not fail with “{safeguard.failure}”:\n{output}")
    return False


def _report(line: str) -> None:
    print(f"{time.monotonic() - STARTED:4.0f} s  {line}", flush=True)


if __name__ == "__main__":
    with reporting():
        sys.exit(not main())
