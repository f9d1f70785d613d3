"""`python -m classifiers`. Each command imports only what it needs, so that `score` starts quickly."""

import argparse
import json
import logging
import os
import shutil
import sys
from collections.abc import Sequence
from contextlib import nullcontext
from itertools import islice
from pathlib import Path

from classifiers.contract import Post
from classifiers.datasets import DataError
from classifiers.jsonlines import read_posts
from classifiers.posts import load_scorer
from classifiers.posts.bundle import SHIPPED, load_bundles
from classifiers.posts.encoders import FILES, ModelError
from classifiers.posts.reader import DEVICES

_LINES_AT_ONCE = 2000


def main(argv: Sequence[str] | None = None) -> int:
    arguments = _parser().parse_args(argv)
    logging.basicConfig(format="%(message)s")
    logging.getLogger("classifiers").setLevel(logging.INFO)
    try:
        return arguments.run(arguments) or 0
    except BrokenPipeError:  # As under `| head`. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (DataError, ModelError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
    return 1


def download(arguments: argparse.Namespace) -> None:
    for bundle in load_bundles(arguments.bundles).values():
        for name in FILES:
            path = bundle.encoder.file(name)
            if arguments.to and (copy := arguments.to / bundle.encoder.name / name) != path:
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(path, copy)


def score(arguments: argparse.Namespace) -> int:
    """A bad line is reported and the rest are scored, so that one slip hides no other post."""
    failed = False
    with nullcontext(sys.stdin.buffer) if arguments.file == "-" else Path(arguments.file).open("rb") as lines:
        scorer = load_scorer(arguments.bundles, arguments.device)
        items = read_posts(lines)
        while chunk := list(islice(items, _LINES_AT_ONCE)):
            for error in (item for item in chunk if isinstance(item, DataError)):
                print(f"error: {error}", file=sys.stderr)
                failed = True
            for result in scorer.score([item for item in chunk if isinstance(item, Post)]):
                print(json.dumps(result.as_json()))
            sys.stdout.flush()
    return int(failed)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m classifiers", description="Lantern's models.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    bundles = argparse.ArgumentParser(add_help=False)
    bundles.add_argument(
        "--bundles", type=Path, default=SHIPPED, metavar="FOLDER", help="a bundle, or a folder of them"
    )
    device = argparse.ArgumentParser(add_help=False)
    device.add_argument("--device", choices=DEVICES, default="auto")

    command = commands.add_parser("download", parents=[bundles], help="fetch the encoders that bundles need")
    command.add_argument("--to", type=Path, metavar="FOLDER", help="also copy them here, for use offline")
    command.set_defaults(run=download)

    command = commands.add_parser("score", parents=[bundles, device], help="score a file of posts")
    command.add_argument("file", help='JSON Lines of {"id", "title"?, "text"}, or - for standard input')
    command.set_defaults(run=score)
    return parser
