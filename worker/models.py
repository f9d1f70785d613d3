"""Gives the scoring worker the models that are live."""

import logging

from classifiers.contract import Scorer

log = logging.getLogger(__name__)


def current_scorer() -> Scorer:
    """Cheap enough to call before every batch. Raises only if there is no model at all to score with."""
    # Only the scoring worker pays for loading a model.
    from classifiers.posts import load_scorer

    try:
        return load_scorer()
    except Exception as error:
        # No post is involved yet, so this is one message that can be logged.
        log.error("The model could not be loaded: %s", str(error))
        raise
