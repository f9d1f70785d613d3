"""Takes bundles in, promotes them and rolls them back."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from django.db import connection, transaction
from django.db.models import CharField
from django.db.models.functions import Cast
from django.utils import timezone

from triage import jobs
from triage.actions import audit
from triage.errors import Refused
from triage.models import Event, User
from triage.models.registry import CANDIDATES, Bundle, BundleFile, Language, Rereading, Retraining, Standing
from triage.selectors import comparison, registry
from triage.selectors.registry import Files

LARGEST_BUNDLE = 100 * 10**6
TOO_LARGE = f"A bundle can be {LARGEST_BUNDLE // 10**6} MB at most."
MOST_CANDIDATES = 4
LONGEST_PROBLEM = 400
TIME_TO_SWITCH = timedelta(seconds=30)
"""By then every scoring worker has taken up a change."""
_KEPT = (*CANDIDATES, Standing.LIVE, Standing.REPLACED)


def lock() -> None:
    """Changes to the registry take turns. Take this before any member's lock."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_xact_lock(hashtext('model registry'))")


def locked(bundle: Bundle, *standings: Standing) -> Bundle | None:
    """The bundle as it is now, if it still has one of these standings."""
    lock()
    return Bundle.objects.filter(pk=bundle.pk, standing__in=standings).first()


def require_room() -> None:
    if Bundle.objects.filter(standing__in=CANDIDATES).count() >= MOST_CANDIDATES:
        raise Refused(f"There are {MOST_CANDIDATES} candidates already. Promote or discard one first.")


@transaction.atomic
def add(*, files: Files, actor: User | None = None) -> Bundle:
    """Takes in a bundle made outside the app. Nothing is scored with it until a worker has checked it."""
    if sum(map(len, files)) > LARGEST_BUNDLE:
        raise Refused(TOO_LARGE)
    lock()
    require_room()
    return store(Bundle(added=True, created_by=actor), files)


def store(bundle: Bundle, files: Files) -> Bundle:
    bundle.save()
    BundleFile.objects.create(bundle=bundle, description=files[0], weights=files[1])
    _record(Event.MODEL_ADDED, bundle, bundle.created_by)
    jobs.wake(jobs.TRAIN)
    return bundle


@transaction.atomic
def accept(
    bundle: Bundle, *, language: str, version: str, tokens: Sequence[str], hard_cases: list[dict[str, Any]]
) -> None:
    """Puts a sound bundle in shadow. `tokens` name the retrainings that its weights descend from."""
    if not (fresh := locked(bundle, Standing.CHECKING)):
        return
    fresh.language, fresh.version, fresh.hard_cases = language, version, hard_cases
    known = Retraining.objects.alias(name=Cast("token", CharField())).filter(name__in=tokens)
    fresh.retraining = known.first()
    fresh.standing = Standing.SHADOW
    fresh.save()
    if tokens and (len(tokens) > 1 or not fresh.retraining):
        refuse(fresh, "It learnt from members’ posts in a retraining of which this Lantern has no record.")
    elif twin := Bundle.objects.filter(version=version, standing__in=_KEPT).exclude(pk=fresh.pk).first():
        refuse(fresh, f"It is the same as model {twin.pk}.")


@transaction.atomic
def refuse(bundle: Bundle, reason: str) -> None:
    """For a bundle that is damaged or unknown. If it was live, the one before it is live again."""
    if fresh := locked(bundle, *_KEPT):
        was_live = fresh.standing == Standing.LIVE
        _end(fresh, Standing.REFUSED, reason)
        _record(Event.MODEL_REFUSED, fresh)
        if was_live:
            _serve(fresh.language, registry.fallback(fresh.language))


@transaction.atomic
def discard(*, bundle: Bundle, actor: User) -> None:
    if not (fresh := locked(bundle, *CANDIDATES)):
        raise Refused(f"{bundle} is no longer a candidate.")
    _end(fresh, Standing.DISCARDED)
    _record(Event.MODEL_DISCARDED, fresh, actor)


@transaction.atomic
def discard_outdated() -> None:
    """The live one stays until an admin replaces it: no post may go unread for want of a model."""
    lock()
    for bundle in Bundle.objects.filter(registry.OUTDATED, standing__in=[*CANDIDATES, Standing.REPLACED]):
        _end(bundle, Standing.DISCARDED, "It learnt from posts that have since been erased or withdrawn.")
        _record(Event.MODEL_DISCARDED, bundle)


@transaction.atomic
def promote(*, bundle: Bundle, actor: User) -> None:
    if not (fresh := locked(bundle, Standing.SHADOW)):
        raise Refused(f"{bundle} is not in shadow, so it cannot be promoted.")
    found = comparison.comparison(fresh)
    if (reasons := comparison.obstacles(fresh, found)) or not found:
        raise Refused(" ".join([f"{fresh} was not promoted.", *reasons]))
    replaced = registry.live_bundle(fresh.language)
    registry.live_bundles().filter(language=fresh.language).update(standing=Standing.REPLACED)
    fresh.promoted_at = timezone.now()
    _serve(fresh.language, fresh)
    _record(
        Event.MODEL_PROMOTED,
        fresh,
        actor,
        replaced_model=replaced.pk if replaced else audit.Name("shipped"),
        severe_posts=found.severe,
        found_before=int(found.severe_called_urgent.live),
        found_now=int(found.severe_called_urgent.candidate),
    )


@transaction.atomic
def roll_back(*, bundle: Bundle, actor: User) -> None:
    """Never refused for the figures. The bundle returns to shadow, so it can be promoted again."""
    if not (fresh := locked(bundle, Standing.LIVE)):
        raise Refused(f"{bundle} is no longer live.")
    fresh.standing = Standing.SHADOW
    fresh.save()
    earlier = registry.fallback(fresh.language)
    _serve(fresh.language, earlier)
    _record(
        Event.MODEL_ROLLED_BACK, fresh, actor, back_to_model=earlier.pk if earlier else audit.Name("shipped")
    )


@transaction.atomic
def export(*, bundle: Bundle) -> Files:
    if not locked(bundle, *_KEPT) or registry.is_outdated(bundle):
        raise Refused(f"{bundle} was refused, discarded or marked for retraining, so it cannot be exported.")
    _record(Event.MODEL_EXPORTED, bundle)
    return registry.files_of(bundle.pk)


def _serve(language: str, bundle: Bundle | None) -> None:
    if bundle:
        bundle.standing = Standing.LIVE
        bundle.save()
        bundle.shadow_scores.all().delete()
    # Whatever they were compared with is no longer live.
    Bundle.objects.filter(language=language).update(compared_at=None)
    Rereading(language=language, due_at=timezone.now() + TIME_TO_SWITCH).save()
    jobs.wake(jobs.SCORE)
    jobs.wake(jobs.TRAIN)


def _end(bundle: Bundle, standing: Standing, problem: str = "") -> None:
    # A reason can quote an uploaded file, which can hold what Postgres cannot.
    bundle.standing, bundle.problem = standing, "".join(filter(str.isprintable, problem[:LONGEST_PROBLEM]))
    bundle.save()
    BundleFile.objects.filter(bundle=bundle).delete()
    bundle.shadow_scores.all().delete()


def _record(event: Event, bundle: Bundle, actor: User | None = None, **details: Any) -> None:
    language = Language(bundle.language) if bundle.language else None
    audit.record(event, actor=actor, model=bundle.pk, language=language, **details)
