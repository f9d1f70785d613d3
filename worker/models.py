"""Gives the scoring worker the models that are live, and takes up a change without a pause in scoring."""

import logging
import time
from concurrent.futures import Future, ThreadPoolExecutor

from django.conf import settings

from classifiers.contract import Scorer
from triage.actions import registry
from triage.models.registry import Bundle
from triage.selectors.registry import Files, files_of, live_bundles

log = logging.getLogger(__name__)

RETRY_SECONDS = 60


class Damaged(Exception):
    def __init__(self, bundle: Bundle, reason: str) -> None:
        super().__init__(reason)
        self.bundle = bundle


class LiveModels:
    def __init__(self) -> None:
        self._scorer: Scorer | None = None
        self._serving: set[Bundle] = set()
        self._loading: tuple[set[Bundle], Future[Scorer]] | None = None
        self._retry_at = 0.0

    def scorer(self) -> Scorer:
        """Cheap enough to call before every batch. Raises only if there is no model at all to score with."""
        while self._scorer is None:
            self._begin(set(live_bundles()) if self._may_try() else set())
            self._finish()
        if self._loading is None and self._may_try() and (live := set(live_bundles())) != self._serving:
            self._begin(live)
        if self._loading and self._loading[1].done():
            self._finish()
        return self._scorer

    def _may_try(self) -> bool:
        return time.monotonic() >= self._retry_at

    def _begin(self, bundles: set[Bundle]) -> None:
        pool = ThreadPoolExecutor(1)
        self._loading = bundles, pool.submit(_load, {bundle: files_of(bundle.pk) for bundle in bundles})
        pool.shutdown(wait=False)

    def _finish(self) -> None:
        assert self._loading
        (bundles, loaded), self._loading = self._loading, None
        try:
            self._scorer, self._serving = loaded.result(), bundles
        except Damaged as damage:
            log.error("%s was refused: %s", str(damage.bundle), str(damage))
            registry.refuse(damage.bundle, str(damage))
        except Exception as error:
            # No post is involved yet, so this is one message that can be logged.
            log.error("The model could not be loaded: %s", str(error))
            if self._scorer is None and not bundles:
                raise
            # The fault is this machine's, so the registry stays as it is.
            self._retry_at = time.monotonic() + RETRY_SECONDS


def _load(stored: dict[Bundle, Files]) -> Scorer:
    # Only the scoring worker pays for loading a model.
    from classifiers.posts import load_scorer, scorer_with
    from classifiers.posts.bundle import BadBundle
    from classifiers.posts.soundness import open_sound

    opened = []
    for bundle, files in stored.items():
        try:
            opened.append(open_sound(*files))
        except BadBundle as error:
            raise Damaged(bundle, str(error)) from error
        if opened[-1].version != bundle.version:
            raise Damaged(bundle, "It has changed since it was checked.")
    device, threads = settings.SCORING_DEVICE, settings.SCORING_THREADS
    scorer = scorer_with(opened, device, threads) if opened else load_scorer(None, device, threads)
    return _with_methods(scorer) if settings.POST_METHODS else scorer


def _with_methods(scorer: Scorer) -> Scorer:
    """A bad setting must never stop scoring."""
    try:
        from classifiers.methods.serving import MethodScorer

        return MethodScorer(scorer, settings.POST_METHODS)
    except Exception as error:
        log.error("LANTERN_POST_METHODS is not in use: %s", str(error))
        return scorer


current_scorer = LiveModels().scorer
