"""Makes candidates, checks them and compares them, each in a process that gives way to all others."""

import logging
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import partial

from classifiers.contract import Level, Post, Result, Span
from classifiers.posts.bundle import BadBundle
from classifiers.posts.encoders import ModelError
from classifiers.posts.retraining import errands
from classifiers.posts.retraining.apart import Crashed, run_apart
from classifiers.posts.retraining.lessons import Lesson
from triage.actions import registry, rereading, retraining
from triage.actions import shadow as shadow_scores
from triage.errors import Refused
from triage.models.registry import Bundle, Retraining
from triage.selectors import shadow
from triage.selectors.lessons import Teaching
from triage.selectors.registry import files_of, live_bundle, unchecked

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class IdleScorer:
    language: str
    bundle: Bundle | None
    """None is the shipped one."""

    @property
    def version(self) -> str:
        return self.bundle.version if self.bundle else errands.shipped(self.language).version

    def score(self, posts: Sequence[Post]) -> list[Result]:
        if not posts:
            return []
        files = files_of(self.bundle.pk) if self.bundle else None
        try:
            return run_apart(partial(errands.score, self.language, files, posts))
        except BadBundle as error:
            if self.bundle:
                registry.refuse(self.bundle, str(error))
            raise


def retrain() -> None:
    """If its process is killed or crashes, the next sweep takes the retraining up again."""
    while attempt := retraining.begin_attempt():
        try:
            with suppress(retraining.Interrupted):
                _retrain(attempt)
        except (Refused, ModelError) as error:
            retraining.fail(attempt, str(error))
        except Crashed as crash:
            log.error("Retraining %s crashed: %s", attempt.pk, str(crash))
            return


def _retrain(attempt: Retraining) -> None:
    read = retraining.read_lessons(attempt)
    taught = [_lesson(teaching, post) for teaching, post in read if not teaching.calibrates]
    held_back = [_lesson(teaching, post) for teaching, post in read if teaching.calibrates]
    work = partial(errands.retrain, attempt.language, taught, held_back, str(attempt.token))
    retraining.finish(attempt, run_apart(work, partial(retraining.note_progress, attempt)))


def _lesson(teaching: Teaching, post: Post) -> Lesson:
    spans = None if teaching.stressors is None else tuple(Span(**span) for span in teaching.stressors)
    return Lesson(post, Level(teaching.level) if teaching.level else None, spans)


def check() -> None:
    for bundle in unchecked():
        try:
            found = run_apart(partial(errands.examine, files_of(bundle.pk)))
        except ModelError as error:
            registry.refuse(bundle, str(error))
        except Crashed as crash:
            log.error("%s could not be checked: %s", str(bundle), str(crash))
            registry.refuse(bundle, "Its check crashed. The training worker’s log says where.")
        else:
            marks = [asdict(mark) for mark in found.marks]
            registry.accept(
                bundle,
                language=found.language,
                version=found.version,
                tokens=found.retrainings,
                hard_cases=marks,
            )


def compare() -> None:
    for candidate in shadow.due():
        with suppress(BadBundle):  # It has been refused.
            _compare(candidate)


def _compare(candidate: Bundle) -> None:
    live = IdleScorer(candidate.language, live_bundle(candidate.language))
    parts, version = shadow.wanted(candidate, live.bundle), live.version
    posts = list(shadow.unread(candidate, version, parts).values())
    results = zip(IdleScorer(candidate.language, candidate).score(posts), live.score(posts), strict=True)
    shadow_scores.record(candidate, live.bundle, version, parts, list(results))


def reread() -> None:
    while due := rereading.due():
        rereading.reread_some(due, IdleScorer(due.language, live_bundle(due.language)))
