"""The model that reads one post."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from classifiers.contract import Scorer

if TYPE_CHECKING:
    from classifiers.posts.bundle import Bundle


@cache
def load_scorer(bundles: Path | None = None, device: str = "auto", threads: int | None = None) -> Scorer:
    """Loads once for each process. `bundles` is a bundle's folder, or a folder with one for each language."""
    from classifiers.posts.bundle import SHIPPED, load_bundles
    from classifiers.posts.scorer import PostScorer

    return PostScorer(load_bundles(bundles or SHIPPED), device, threads)


def scorer_with(bundles: "Sequence[Bundle]", device: str = "auto", threads: int | None = None) -> Scorer:
    """These bundles, loaded now, in place of the shipped ones for their languages."""
    from classifiers.posts.bundle import SHIPPED, load_bundles
    from classifiers.posts.scorer import PostScorer

    scorer = PostScorer(
        load_bundles(SHIPPED) | {bundle.language: bundle for bundle in bundles}, device, threads
    )
    for bundle in bundles:
        scorer.reader(bundle.language)
    return scorer
