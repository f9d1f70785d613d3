"""The `lantern` command: `run`, `serve`, `secrets`, and every management command."""

import argparse
import os
import sys
from dataclasses import replace

from lantern import manage, variables
from lantern.console import reporting
from lantern.home import DEFAULT_PORT, Home


def main() -> None:
    with reporting():
        if own := {"run": _run, "serve": _serve, "secrets": _secrets}.get("".join(sys.argv[1:2])):
            own(sys.argv[2:])
        else:
            manage.execute(Home.current(), sys.argv[1:])


def _run(arguments: list[str]) -> None:
    from lantern.run import run  # Here, as every other command starts sooner without it.

    parser = argparse.ArgumentParser(
        prog="lantern run", description="Serves Lantern on loopback until Ctrl-C."
    )
    parser.add_argument("--demo", action="store_true", help="serve an invented forum, from its own database")
    parser.add_argument(
        "--port", type=port, default=DEFAULT_PORT, metavar="N", help="default %(default)s; 0 picks a free one"
    )
    options = parser.parse_args(arguments)
    run(replace(Home.current(), demo=options.demo, port=options.port))


def _serve(arguments: list[str]) -> None:
    from lantern.serve import ROLES, serve

    parser = argparse.ArgumentParser(
        prog="lantern serve", description="Runs this machine's part of a Lantern on several machines."
    )
    parser.add_argument("roles", nargs="+", choices=ROLES, metavar="ROLE", help=", ".join(ROLES))
    parser.add_argument(
        "--host",
        default=os.environ.get("LANTERN_HOST") or "127.0.0.1",
        help="where web listens; default LANTERN_HOST, or loopback",
    )
    parser.add_argument("--port", type=port, metavar="N", help=f"default LANTERN_PORT, or {DEFAULT_PORT}")
    options = parser.parse_args(arguments)
    home = Home.current()
    os.environ["LANTERN_LOG_FORMAT"] = variables.choice("LANTERN_LOG_FORMAT", "json", "text")
    chosen = home.port if options.port is None else options.port
    serve(replace(home, demo=False, port=chosen), list(dict.fromkeys(options.roles)), options.host)


def _secrets(arguments: list[str]) -> None:
    argparse.ArgumentParser(
        prog="lantern secrets", description="Prints this home's keys as variables, for other machines."
    ).parse_args(arguments)
    for name, value in Home.current().secrets().items():
        print(f"{name}={value}")


def port(text: str) -> int:
    if not 0 <= int(text) <= 65535:
        raise argparse.ArgumentTypeError("a port is a number from 0 to 65535")
    return int(text)
