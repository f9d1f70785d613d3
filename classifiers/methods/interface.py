"""What every method is."""

import time
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Any, ClassVar

from pydantic import TypeAdapter, ValidationError

from classifiers.datasets import DataError
from classifiers.methods import store
from classifiers.methods.data import Data
from classifiers.methods.tasks import Example, Task
from classifiers.posts.encoders import ModelError

State = dict[str, Any]
"""Nested dicts and lists of JSON's values, numpy arrays and scikit-learn estimators."""


class Method(ABC):
    name: ClassVar[str]
    task: ClassVar[Task]
    variants: ClassVar[Mapping[str, Mapping[str, Any]]] = {"standard": {}}
    """The options that each variant sets. The first is the default."""
    learns: ClassVar[bool] = True
    """False for the post model, which comes trained."""

    @dataclass(frozen=True)
    class Options:
        """A method replaces this with its own, whose fields have defaults that JSON can hold."""

    def __init__(self, variant: str | None = None, seed: int = 0, **options: Any) -> None:
        self.variant = variant or next(iter(self.variants))
        if self.variant not in self.variants:
            raise ModelError(f"{self.name} has no variant {variant}. It has {', '.join(self.variants)}.")
        known = [field.name for field in fields(self.Options)]
        if unknown := options.keys() - known:
            raise ModelError(
                f"{self.name} has no option {min(unknown)}. It has {', '.join(known) or 'none'}."
            )
        try:
            self.options: Any = TypeAdapter(self.Options).validate_python(
                {**self.variants[self.variant], **options}
            )
        except ValidationError as error:
            first = error.errors()[0]
            raise ModelError(
                f"Option {'.'.join(map(str, first['loc']))} of {self.name}: {first['msg']}."
            ) from None
        self.seed = seed
        self.training: dict[str, Any] = {}
        """How much it was trained on, and for how long."""

    @abstractmethod
    def fit(self, examples: Sequence[Example], data: Data) -> None:
        """Learns from the examples. `data` has any other set that it needs, such as a second task's."""

    @abstractmethod
    def predict(self, items: Sequence[Any]) -> Sequence[Any]:
        """One prediction for each item, in the form that the task gives."""

    @abstractmethod
    def state(self) -> State:
        """All that `fit` learnt."""

    @abstractmethod
    def restore(self, state: State) -> None:
        """Takes up a `state`, in which tuples have become lists."""

    def train(self, examples: Sequence[Example], data: Data) -> None:
        """`fit`, checked and recorded."""
        if not examples:
            raise DataError("There is nothing to train on.")
        self.task.check([example.label for example in examples])
        start = time.process_time()
        self.fit(examples, data)
        self.training = {"examples": len(examples), "cpu_seconds": round(time.process_time() - start, 1)}

    def description(self) -> dict[str, Any]:
        return {
            "method": self.name,
            "variant": self.variant,
            "seed": self.seed,
            "options": asdict(self.options),
            "training": self.training,
        }

    def save(self, folder: Path) -> None:
        store.save(folder, self.description(), self.state())
