"""The `lantern` command: `run`, and every management command."""

import argparse
import sys
from dataclasses import replace

from lantern import manage
from lantern.console import reporting
from lantern.home import DEFAULT_PORT, Home


def main() -> None:
    with reporting():
        if sys.argv[1:2] == ["run"]:
            _run(sys.argv[2:])
        else:
            manage.execute(Home.current(), sys.argv[1:])


def _run(arguments: list[str]) -> None:
    from lantern.run import serve  # Here, as every other command starts sooner without it.

    parser = argparse.ArgumentParser(
        prog="lantern run", description="Serves Lantern on loopback until Ctrl-C."
    )
    parser.add_argument("--demo", action="store_true", help="serve an invented forum, from its own database")
    parser.add_argument(
        "--port", type=port, default=DEFAULT_PORT, metavar="N", help="default %(default)s; 0 picks a free one"
    )
    options = parser.parse_args(arguments)
    serve(replace(Home.current(), demo=options.demo, port=options.port))


def port(text: str) -> int:
    if not 0 <= int(text) <= 65535:
        raise argparse.ArgumentTypeError("a port is a number from 0 to 65535")
    return int(text)
