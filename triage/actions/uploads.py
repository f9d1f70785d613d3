"""An uploaded file's life: it waits, is checked, may need answers, is imported, and is deleted.

The file holds the words of people who have not consented, so every way out deletes it.
"""

from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict
from datetime import timedelta
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.files import File
from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from triage import jobs
from triage.actions import imports, upload_files
from triage.connectors.files import consent_list, posts
from triage.connectors.files.options import Options, Unsettled
from triage.errors import Refused
from triage.models import Forum, User
from triage.models.imports import UNFINISHED, WORKING, Import, LeftOut, Stage

LARGEST_UPLOAD = 2 * 10**9
MOST_UNFINISHED = 5
ANSWER_WITHIN = timedelta(minutes=30)
MAX_ATTEMPTS = 3


class _Stopped(Exception):
    """Someone stopped the import while the worker had it."""


@transaction.atomic
def start(
    *,
    forum: Forum,
    file: File,
    consenting: File | None,
    dry_run: bool,
    answers: Mapping[str, str],
    actor: User,
) -> Import:
    if Import.objects.filter(forum=forum, stage__in=UNFINISHED).count() >= MOST_UNFINISHED:
        raise Refused(f"{forum} has {MOST_UNFINISHED} unfinished imports. Wait for one, or stop one.")
    upload = Import.objects.create(
        forum=forum,
        started_by=actor,
        dry_run=dry_run,
        size=file.size,
        has_consent_list=consenting is not None,
        answers=dict(answers),
    )
    files = {upload_files.POSTS: file, upload_files.CONSENT: consenting}
    upload_files.keep(upload, {name: each for name, each in files.items() if each is not None})
    jobs.wake(jobs.IMPORT)
    return upload


@transaction.atomic
def answer(*, upload: Import, answers: Mapping[str, str]) -> None:
    asked = Import.objects.filter(pk=upload.pk, stage=Stage.ASKING, questions=upload.questions)
    if not _change(asked, stage=Stage.WAITING, questions=[], answers={**upload.answers, **answers}):
        raise Refused("This import is no longer waiting for that answer.")
    jobs.wake(jobs.IMPORT)


def stop(*, upload: Import) -> None:
    """Posts that are already in stay in."""
    _finish(upload, Stage.STOPPED)


def work() -> None:
    """Runs every import that is waiting or was cut off. Only one worker at a time may call it."""
    while upload := Import.objects.filter(stage__in=WORKING).order_by("pk").first():
        if upload.attempts >= MAX_ATTEMPTS:
            _finish(upload, Stage.FAILED, "Lantern failed on this file three times. Its log may say why.")
            continue
        with suppress(_Stopped):
            _attempt(upload)


def _attempt(upload: Import) -> None:
    # The attempt counts now, in case the worker dies of it.
    _save(upload, stage=Stage.CHECKING, attempts=F("attempts") + 1)
    try:
        with upload_files.at_hand(upload) as folder:
            _run(upload, folder)
    except Unsettled as unsettled:
        _save(upload, stage=Stage.ASKING, questions=list(map(asdict, unsettled.questions)), attempts=0)
    except Refused as refusal:
        _finish(upload, Stage.FAILED, str(refusal))
    else:
        _finish(upload, Stage.DONE)


def _run(upload: Import, folder: Path) -> None:
    consenting = folder / upload_files.CONSENT if upload.has_consent_list else None
    if consenting:
        # Before any question, so that nobody answers for a file that will be refused.
        consent_list.check(consenting)
    file = posts.check(
        folder / upload_files.POSTS, Options.from_answers(upload.answers), lambda n: _save(upload, rows=n)
    )
    with transaction.atomic():
        if upload.dry_run:
            # What an interrupted dry run had seen went with its worker.
            upload.left_out.all().delete()
            upload.counts, upload.granted = {}, 0
        _save(
            upload,
            stage=Stage.READING,
            format=file.source.format,
            unit=file.source.unit,
            columns=file.source.columns,
            of_one_person=file.source.owner is not None,
            rows=file.rows,
            counts=upload.counts,
            granted=upload.granted,
        )
    counts = Counter(upload.counts)

    def note(step: imports.Step) -> None:
        counts.update(step.counts)
        is_progress = step.outcomes and not upload.dry_run
        _save(
            upload,
            counts=counts,
            granted=F("granted") + step.granted,
            attempts=0 if is_progress else F("attempts"),
        )
        LeftOut.objects.bulk_create(
            LeftOut(upload=upload, reason=reason, numbers=numbers)
            for reason, numbers in step.left_out.items()
        )

    imports.import_file(
        forum=upload.forum,
        file=file,
        consenting=consenting,
        note=note,
        dry_run=upload.dry_run,
        skip=upload.rows_done,
        actor=upload.started_by,
    )


def _save(upload: Import, **fields: Any) -> None:
    if not _change(Import.objects.filter(pk=upload.pk, stage__in=WORKING), **fields):
        raise _Stopped
    # A long import keeps the job busy, and other uploads must not outstay their time for that.
    transaction.on_commit(sweep)


def _change(chosen: QuerySet[Import], **fields: Any) -> int:
    return chosen.update(changed_at=timezone.now(), **fields)


@transaction.atomic
def _finish(
    upload: Import, stage: Stage, error: str = "", *, only_from: tuple[Stage, ...] = UNFINISHED
) -> None:
    unfinished = Import.objects.filter(pk=upload.pk, stage__in=only_from)
    if _change(unfinished, stage=stage, error=error, answers={}, questions=[]):
        upload_files.delete(upload)


def sweep() -> None:
    """Deletes uploads whose question went unanswered, and whatever a killed process left behind."""
    for upload in Import.objects.filter(stage=Stage.ASKING, changed_at__lt=timezone.now() - ANSWER_WITHIN):
        error = f"Nobody answered within {ANSWER_WITHIN.seconds // 60} minutes. Upload the file again."
        _finish(upload, Stage.STOPPED, error, only_from=(Stage.ASKING,))
    unfinished = Import.objects.filter(stage__in=UNFINISHED).only("pk")
    settings.HOME.drop_stray_uploads(wanted=set(map(upload_files.folder_of, unfinished)))
