"""Reads a task's examples, from the public sets or from a service's own file in the same format."""

import gzip
import hashlib
import zlib
from dataclasses import dataclass, replace
from pathlib import Path

from classifiers.datasets import DataError, Row
from classifiers.jsonlines import bounded_lines, read_lines
from classifiers.methods.tasks import IMAGES, Example, Task

SPLITS = ("train", "dev", "test")

_IMAGE_FOLDERS = {"relevant": True, "other": False}
_IMAGE_SUFFIXES = (".gif", ".jpeg", ".jpg", ".png", ".webp")


@dataclass(frozen=True, slots=True)
class Data:
    path: Path
    """A folder of sets, or the file of one set, whose neighbours are then the others."""

    @property
    def folder(self) -> Path:
        return self.path.parent if self.path.is_file() else self.path

    def examples(self, task: Task, name: str | None = None, split: str | None = None) -> list[Example]:
        """Of a set's name or a file's path, or else of the main set. A row with no split is in train."""
        path = self.locate(task, name)
        examples = _image_folder(path) if path.is_dir() else _file(path, task)
        return [example for example in examples if split in (None, example.split or "train")]

    def fingerprint(self, task: Task, name: str | None = None) -> str:
        """Tells a set from others, wherever it is kept."""
        path, digest = self.locate(task, name), hashlib.sha256()
        for file in [example.item for example in _image_folder(path)] if path.is_dir() else [path]:
            with file.open("rb") as content:
                digest.update(hashlib.file_digest(content, "sha256").digest())
        return digest.hexdigest()[:16]

    def locate(self, task: Task, name: str | None = None) -> Path:
        if not self.path.exists():
            raise DataError(f"There is no file or folder {self.path}.")
        if name is None and (self.path.is_file() or task is IMAGES):
            return self.path
        folder, name = self.folder, name or task.default_set
        for path in (folder / f"{name}.jsonl.gz", folder / f"{name}.jsonl", Path(name), folder / name):
            if path.is_file() or (task is IMAGES and path.is_dir()):
                return path
        raise DataError(f"{folder} has no {name}.jsonl.gz or {name}.jsonl.")


def _file(path: Path, task: Task) -> list[Example]:
    examples = []
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            for example in read_lines(bounded_lines(file), lambda row: _example(row, task)):  # type: ignore[arg-type]
                if isinstance(example, DataError):
                    raise DataError(f"{path}, {example}")
                examples.append(
                    replace(example, item=path.parent / example.item) if task is IMAGES else example
                )
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise DataError(f"{path} is not a whole gzip file: {error}") from None
    if not examples:
        raise DataError(f"{path} is empty.")
    return examples


def _example(row: Row, task: Task) -> Example:
    split, fold = str(row.get("split") or "").strip().lower(), row.get("fold")
    if split and split not in SPLITS:
        raise DataError(f'"split" must be one of {", ".join(SPLITS)}')
    if fold is not None and type(fold) is not int:
        raise DataError('"fold" must be a whole number')
    return Example(*task.read(row), split or None, fold)


def _image_folder(folder: Path) -> list[Example]:
    examples = [
        Example(path, _IMAGE_FOLDERS[kind])
        for path in sorted(folder.glob("*/**/*"))
        if (kind := path.relative_to(folder).parts[0].lower()) in _IMAGE_FOLDERS
        and path.suffix.lower() in _IMAGE_SUFFIXES
        and not path.name.startswith(".")
    ]
    if not examples:
        raise DataError(f"{folder} has no images in folders called {' and '.join(_IMAGE_FOLDERS)}.")
    return examples
