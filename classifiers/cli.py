"""`python -m classifiers`. Each command imports only what it needs, so that `score` starts quickly."""

import argparse
import json
import logging
import os
import shutil
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from classifiers.contract import Post, Scorer
from classifiers.datasets import DataError, Row
from classifiers.jsonlines import bounded_lines, read_posts
from classifiers.methods import METHODS, store
from classifiers.posts import load_scorer
from classifiers.posts.bundle import SHIPPED, Bundle, load_bundles
from classifiers.posts.encoders import ENCODERS, FILES, TEACHER, ModelError
from classifiers.posts.reader import DEVICES, resolve_device

if TYPE_CHECKING:
    from classifiers.posts.evaluation.figures import Trial

_LINES_AT_ONCE = 2000
_FOR_BUNDLES = ("bundles", "card", "start", "steps", "teacher")
_FOR_METHODS = ("option", "set", "classes", "limit", "test_set", "test_limit", "record")


def main(argv: Sequence[str] | None = None) -> int:
    arguments = _parser().parse_args(argv)
    logging.basicConfig(format="%(message)s")
    logging.getLogger("classifiers").setLevel(logging.INFO)
    try:
        return (_with_methods if _names_methods(arguments) else arguments.run)(arguments) or 0
    except BrokenPipeError:  # As under `| head`. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (DataError, ModelError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
    except ModuleNotFoundError as error:
        print(f"error: {error}. Install requirements-methods.txt, or the `methods` extra.", file=sys.stderr)
    return 1


def _names_methods(arguments: argparse.Namespace) -> bool:
    if arguments.run not in (train, evaluate, compare):
        return False
    folders = getattr(arguments, "folders", ())
    trained = any(arguments.run is evaluate or (folder / store.DESCRIPTION).is_file() for folder in folders)
    named = bool(arguments.method) or trained
    for name in _FOR_BUNDLES if named else _FOR_METHODS:
        if getattr(arguments, name, None) not in (None, "", [], SHIPPED):
            raise DataError(f"--{name.replace('_', '-')} is only for {'bundles' if named else 'methods'}.")
    return named


def _with_methods(arguments: argparse.Namespace) -> None:
    from classifiers.methods import commands

    (commands.train if arguments.run is train else commands.compare)(arguments)


def download(arguments: argparse.Namespace) -> None:
    encoders = [bundle.encoder for bundle in load_bundles(arguments.bundles).values()]
    for encoder in [*encoders, TEACHER] if arguments.teacher else encoders:
        for name in FILES:
            path = encoder.file(name)
            if arguments.to and (copy := arguments.to / encoder.name / name) != path:
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(path, copy)


def score(arguments: argparse.Namespace) -> int:
    """A bad line is reported and the rest are scored, so that one slip hides no other post."""
    failed = False
    with nullcontext(sys.stdin.buffer) if arguments.file == "-" else Path(arguments.file).open("rb") as file:
        for answer in _answers(bounded_lines(file), arguments):
            if isinstance(answer, DataError):
                print(f"error: {answer}", file=sys.stderr)
                failed = True
            else:
                print(json.dumps(answer), flush=True)
    return int(failed)


def _answers(lines: Iterable[bytes], arguments: argparse.Namespace) -> Iterator[Row | DataError]:
    if not (arguments.members or arguments.images):
        if arguments.model:
            raise DataError("--model goes with --members or --images. For posts, name --bundles.")
        return _score_posts(lines, load_scorer(arguments.bundles, arguments.device))
    from classifiers.members import command

    if arguments.images:
        return command.score_images(lines, arguments.model, Path(arguments.file).parent)
    return command.score_members(lines, load_scorer(arguments.bundles, arguments.device), arguments.model)


def _score_posts(lines: Iterable[bytes], scorer: Scorer) -> Iterator[Row | DataError]:
    items = read_posts(lines)
    while chunk := list(islice(items, _LINES_AT_ONCE)):
        yield from (item for item in chunk if isinstance(item, DataError))
        yield from (r.as_json() for r in scorer.score([item for item in chunk if isinstance(item, Post)]))


def train(arguments: argparse.Namespace) -> None:
    from classifiers.posts.training import recipes

    start = Bundle.load(arguments.start) if arguments.start else None
    if start and start.language != arguments.language:
        raise ModelError(f"{arguments.start} is a bundle for {start.language}. Pass that as --language.")
    arguments.out.mkdir(parents=True, exist_ok=True)  # So that a bad path fails now, and not in an hour.
    bundle = recipes.train(
        arguments.language,
        arguments.data,
        arguments.out,
        start,
        arguments.steps,
        arguments.seed,
        bool(arguments.teacher),
    )
    print(f"Saved {bundle.version} in {arguments.out}")


def evaluate(arguments: argparse.Namespace) -> None:
    from classifiers.posts.evaluation import card, report

    device = resolve_device(arguments.device)
    sections = list(report.SECTIONS)
    if arguments.card and device != "reference":
        sections.append(report.agreement(load_scorer(arguments.bundles, "reference")))
    figures = report.measure(_trial(arguments.bundles, arguments), sections)
    print(report.as_markdown(figures))
    if arguments.card:
        run = {"split": arguments.split, "seed": arguments.seed, "device": device}
        card.write_card(arguments.card, load_bundles(arguments.bundles), figures, run)


def compare(arguments: argparse.Namespace) -> None:
    from classifiers.posts.evaluation import report

    if not arguments.folders:
        raise DataError("Name the folders or the --method to compare.")
    trials = {str(folder): _trial(folder, arguments) for folder in arguments.folders}
    print(report.side_by_side({name: report.measure(trial) for name, trial in trials.items()}))


def stress(arguments: argparse.Namespace) -> None:
    from classifiers.methods.disorders import command

    command.stress(arguments)


def tables(arguments: argparse.Namespace) -> None:
    from classifiers.methods import records

    records.fill_tables(arguments.page, arguments.records)


def _trial(folder: Path, arguments: argparse.Namespace) -> "Trial":
    from classifiers.posts.evaluation.figures import Trial

    scorer = load_scorer(folder, arguments.device)
    return Trial(scorer, arguments.data, arguments.split, arguments.seed, list(load_bundles(folder)))


def _count(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number of 0 or more")
    return int(text)


def _option(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals or name in ("name", "seed", "variant"):
        raise argparse.ArgumentTypeError(f"{text!r} is not an option's NAME=VALUE")
    return name.replace("-", "_"), value


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m classifiers", description="Lantern's models.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    bundles = argparse.ArgumentParser(add_help=False)
    bundles.add_argument(
        "--bundles", type=Path, default=SHIPPED, metavar="FOLDER", help="a bundle, or a folder of them"
    )
    device = argparse.ArgumentParser(add_help=False)
    device.add_argument("--device", choices=DEVICES, default="auto")
    data = argparse.ArgumentParser(add_help=False)
    data.add_argument(
        "--data", type=Path, required=True, metavar="PATH", help="the data sets' folder, or a method's file"
    )
    data.add_argument("--seed", type=_count, default=0)
    add = data.add_argument_group("methods").add_argument
    add("--method", action="append", default=[], metavar="NAME[:VARIANT]", help=", ".join(METHODS))
    add("--option", action="append", default=[], type=_option, metavar="NAME=VALUE")
    add("--set", metavar="NAME", help="a set in the folder, or a file, in place of the task's usual one")
    add("--classes", default="", metavar="A,B", help="use only the examples of these classes")
    add("--limit", type=_count, metavar="N", help="train on a sample of this size")
    split = argparse.ArgumentParser(add_help=False, parents=[data, device])
    split.add_argument(
        "--split", choices=("dev", "test"), default="dev", help="choose on dev; report on test"
    )
    add = split.add_argument_group("measuring methods").add_argument
    add("--test-set", metavar="NAME", help="measure on all of this other set")
    add("--test-limit", type=_count, metavar="N", help="measure on a sample of this size")
    add("--record", type=Path, metavar="FOLDER", help="keep the figures here")

    command = commands.add_parser("download", parents=[bundles], help="fetch the encoders that bundles need")
    command.add_argument("--to", type=Path, metavar="FOLDER", help="also copy them here, for use offline")
    command.add_argument("--teacher", action="store_true", help="also the one that `train --teacher` needs")
    command.set_defaults(run=download)

    command = commands.add_parser("score", parents=[bundles, device], help="score posts, members or images")
    command.add_argument("file", help='JSON Lines of {"id", "title"?, "text"}, or - for standard input')
    add = command.add_mutually_exclusive_group().add_argument
    add("--members", action="store_true", help='lines are {"id", "posts": [{"text", "created_at"?}]}')
    add("--images", action="store_true", help='lines are {"id", "image": a path}')
    command.add_argument("--model", type=Path, metavar="FOLDER", help="a trained method for either of those")
    command.set_defaults(run=score)

    command = commands.add_parser("train", parents=[data], help="train a bundle or a method")
    command.add_argument("--language", choices=ENCODERS, default="en")
    command.add_argument("--out", type=Path, required=True, metavar="FOLDER")
    command.add_argument("--start", type=Path, metavar="BUNDLE", help="train this further, by the last stage")
    command.add_argument("--steps", type=_count, help="the length of each stage")
    command.add_argument(
        "--teacher", action="store_true", default=None, help="end by distilling a larger model (English)"
    )
    command.set_defaults(run=train)

    command = commands.add_parser("evaluate", parents=[bundles, split], help="measure bundles or a method")
    command.add_argument("--card", type=Path, metavar="FILE", help="also write the model card here")
    command.add_argument(
        "--model", type=Path, nargs=1, default=[], dest="folders", metavar="FOLDER", help="a trained method"
    )
    command.set_defaults(run=evaluate)

    command = commands.add_parser("compare", parents=[split], help="measure several side by side")
    command.add_argument(
        "folders", type=Path, nargs="*", metavar="FOLDER", help="bundles, or trained methods"
    )
    command.set_defaults(run=compare)

    command = commands.add_parser(
        "stress", parents=[split], help="measure topics on posts with words changed"
    )
    command.add_argument(
        "folders", type=Path, nargs="*", metavar="FOLDER", help="bundles, or trained methods"
    )
    command.add_argument(
        "--wordnet",
        type=Path,
        default=Path("/usr/share/wordnet"),
        metavar="FOLDER",
        help="WordNet 3's data files, for synonyms",
    )
    command.set_defaults(run=stress)

    command = commands.add_parser("tables", help="write kept figures into a page's tables")
    command.add_argument("records", type=Path, metavar="FOLDER", help="as given to --record")
    command.add_argument("page", type=Path, metavar="FILE")
    command.set_defaults(run=tables)
    return parser
