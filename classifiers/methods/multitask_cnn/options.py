"""The multi-task CNN's settings, and the variants that are measured."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt

DISORDERS = "addiction,adhd,anxiety,autism,bipolar,bpd,depression,eating,ocd,psychosis,ptsd"


@dataclass(frozen=True)
class Options:
    second: Literal["topics", "members", "none"] = "topics"
    """The second task: posts with a `topic`, members of whom the `flagged` have a disorder, or none."""
    second_set: str = ""
    """Its name or file, in place of `topics` or `timelines`."""
    disorders: str = DISORDERS
    controls: str = "life,none"
    """With `disorders`, the topics that the second task tells apart."""
    sharing: Literal["both", "hard", "soft"] = "both"
    paired: bool = False
    """Whether, in training, the heads read a member and a partner with the same label, one in each branch."""
    empath: str = (
        "anger,contentment,death,domestic_work,emotional,fear,health,horror,medical_emergency,neglect,"
        "nervousness,sadness,sexual,shame,suffering,torment"
    )
    empath_units: PositiveInt = 16
    vectors: str = "encoder"
    """What word vectors start from: `encoder`, `random`, or a GloVe or fastText file, which sets `width`."""
    tune_vectors: bool = False
    vocabulary: PositiveInt = 6000
    width: PositiveInt = 64
    filters: PositiveInt = 32
    hidden: PositiveInt = 32
    dropout: Annotated[float, Field(ge=0, lt=1)] = 0.2
    leak: Annotated[float, Field(ge=0, le=1)] = 0.0
    """The activation's slope below zero."""
    posts: PositiveInt = 300
    words: PositiveInt = 800
    """Of a member's latest `posts`, the latest `words` are read, not counting stop words."""
    days: NonNegativeInt = 0
    """If not 0, only posts within this many days of the member's last."""
    second_words: PositiveInt = 100
    second_examples: PositiveInt = 1000
    """Of each class."""
    ensemble: PositiveInt = 3
    epochs: PositiveInt = 8
    batch: PositiveInt = 32
    rate: PositiveFloat = 0.005
    penalty: NonNegativeFloat = 1e-5
    """The factor of both the L1 and the L2 penalty."""


def listed(names: str) -> list[str]:
    return list(dict.fromkeys(name.strip().lower() for name in names.split(",") if name.strip()))


_SINGLE_TASK = {"second": "none", "empath": ""}

_STUDY: dict[str, dict[str, Any]] = {
    "several": {},
    **{disorder: {"disorders": disorder} for disorder in listed(DISORDERS)},
    "no-second-task": _SINGLE_TASK,
    "hard-sharing": {"sharing": "hard"},
    "soft-sharing": {"sharing": "soft"},
    "no-empath": {"empath": ""},
    "random-vectors": {"vectors": "random", "tune_vectors": True},
}
"""Each differs from `several` in one thing. They have no ensemble, so that all of them run in minutes."""

VARIANTS: dict[str, dict[str, Any]] = {
    "standard": {},
    "single-task": _SINGLE_TASK,
    "tweets": {
        "second": "members",
        "empath": "aggression,crime,fear,health,horror,medical_emergency,neglect,sadness,suffering,war",
        "empath_units": 32,
        "leak": 0.2,
    },
    "paired": {"paired": True},
    **{name: {**options, "ensemble": 1} for name, options in _STUDY.items()},
}
