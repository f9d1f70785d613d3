"""The model that reads one post."""

from functools import cache
from pathlib import Path

from classifiers.contract import Scorer


@cache
def load_scorer(bundles: Path | None = None, device: str = "auto", threads: int | None = None) -> Scorer:
    """Loads once for each process. `bundles` is a bundle's folder, or a folder with one for each language."""
    from classifiers.posts.bundle import SHIPPED, load_bundles
    from classifiers.posts.scorer import PostScorer

    return PostScorer(load_bundles(bundles or SHIPPED), device, threads)
