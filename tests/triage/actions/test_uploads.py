import shutil

import pytest
from django.conf import settings
from django.core.files.base import ContentFile
from django.utils.encoding import force_bytes

from tests.files import table, tweet, x_archive
from triage.actions import imports, intake, upload_files, uploads
from triage.errors import Refused
from triage.models import Member, Revision
from triage.models.imports import FilePart, Import, LeftOut, Stage

FIVE = table((1, "ash", "a"), (2, "stranger", "secret"), (3, "ash", "c"), (4, "ash", "d"), (5, "ash", "e"))
DOUBTFUL = table((1, "ash", "a", "2024-03-14 09:30"))


class Death(BaseException):
    pass


@pytest.fixture
def start(forum, admin, monkeypatch):
    monkeypatch.setattr(imports, "BATCH_ROWS", 2)
    shutil.rmtree(settings.HOME.uploads)

    def start_(content, dry_run=False, **answers):
        files = {"file": ContentFile(force_bytes(content)), "consenting": ContentFile(b"ash\n")}
        return uploads.start(forum=forum, dry_run=dry_run, answers=answers, actor=admin, **files)

    return start_


def worked(upload):
    uploads.work()
    upload.refresh_from_db()
    return upload


def files():
    return list(settings.HOME.uploads.rglob("*"))


def at_second_batch(monkeypatch, happen):
    really_judge, calls = intake.judge, []

    def judge(*arguments):
        calls.append(1)
        if len(calls) == 2:
            happen()
        return really_judge(*arguments)

    monkeypatch.setattr(intake, "judge", judge)


def die():
    raise Death


def test_an_upload_is_private_while_it_waits(start):
    start(FIVE)
    assert len(files()) == 3
    assert {path.stat().st_mode & 0o077 for path in files()} == {0}


@pytest.mark.parametrize(
    ("content", "dry_run", "stage", "posts"),
    [(FIVE, False, Stage.DONE, 4), (FIVE, True, Stage.DONE, 0), ("secret", False, Stage.FAILED, 0)],
)
def test_however_it_ends_the_file_goes_and_the_report_holds_none_of_it(start, content, dry_run, stage, posts):
    assert worked(start(content, dry_run)).stage == stage
    assert (Revision.objects.count(), Member.objects.count(), files()) == (posts, bool(posts), [])
    report = str([*Import.objects.values(), *LeftOut.objects.values()])
    assert "secret" not in report
    assert "stranger" not in report


def test_a_member_id_that_was_typed_goes_with_the_file(start):
    upload = worked(start(x_archive(tweet(1, "x")), member="stranger"))
    assert (upload.counts, upload.answers) == ({"no_consent": 1}, {})


@pytest.mark.parametrize("dry_run", [False, True])
def test_an_import_goes_on_after_its_worker_dies_and_counts_each_row_once(start, monkeypatch, dry_run):
    upload = start(FIVE, dry_run)
    at_second_batch(monkeypatch, die)
    with pytest.raises(Death):
        uploads.work()
    assert Import.objects.get().rows_done == 2
    assert (worked(upload).counts, upload.granted) == ({"accepted": 4, "no_consent": 1}, 1)
    assert list(upload.left_out.values_list("numbers", flat=True)) == [[3]]
    assert Revision.objects.count() == (0 if dry_run else 4)


def test_a_file_that_kills_the_worker_every_time_is_given_up(start, monkeypatch):
    upload = start(FIVE)
    monkeypatch.setattr(intake, "judge", lambda *arguments: die())
    for _ in range(uploads.MAX_ATTEMPTS):
        with pytest.raises(Death):
            uploads.work()
    assert (worked(upload).stage, files()) == (Stage.FAILED, [])


def test_stopping_keeps_what_is_in_and_takes_no_more(start, monkeypatch):
    upload, really_batch = start(FIVE), imports._batches

    def batches(rows):
        for batch in really_batch(rows):
            yield batch
            uploads.stop(upload=upload)

    monkeypatch.setattr(imports, "_batches", batches)
    assert (worked(upload).stage, upload.rows_done, Revision.objects.count(), files()) == (
        Stage.STOPPED,
        2,
        1,
        [],
    )


def test_a_question_stores_nothing_until_it_is_answered_once(start):
    upload = worked(start(DOUBTFUL))
    assert (upload.stage, Member.objects.count()) == (Stage.ASKING, 0)
    uploads.answer(upload=upload, answers={"time_zone": "Asia/Tokyo"})
    with pytest.raises(Refused):
        uploads.answer(upload=upload, answers={"time_zone": "UTC"})
    assert worked(upload).stage == Stage.DONE
    assert Revision.objects.get().post.created_at.hour == 0


def test_the_sweep_deletes_abandoned_uploads_and_strays_but_not_waiting_ones(start, wait):
    asking, waiting = worked(start(DOUBTFUL)), start(FIVE)
    (settings.HOME.uploads / "tmp1.upload").write_text("left by a killed web process")
    uploads.sweep()
    assert len(files()) == 7
    wait(minutes=31)
    uploads.sweep()
    assert list(settings.HOME.uploads.iterdir()) == [upload_files.folder_of(waiting)]
    assert "Nobody answered" in worked(asking).error


def test_a_forum_can_have_only_a_few_files_waiting(start):
    for _ in range(uploads.MOST_UNFINISHED):
        start(FIVE)
    with pytest.raises(Refused, match="unfinished imports"):
        start(FIVE)


@pytest.fixture
def on_two_machines(monkeypatch):
    monkeypatch.setenv("DATABASE_URL", settings.HOME.database_url())
    monkeypatch.setattr(upload_files, "PART_BYTES", 50)


@pytest.mark.usefixtures("on_two_machines")
def test_for_another_machine_an_upload_waits_encrypted_in_the_database_until_it_ends(start):
    upload = start(FIVE)
    assert files() == []
    assert b"secret" not in b"".join(FilePart.objects.values_list("data", flat=True))
    assert worked(upload).counts == {"accepted": 4, "no_consent": 1}
    assert (files(), FilePart.objects.count()) == ([], 0)


@pytest.mark.usefixtures("on_two_machines")
def test_a_worker_keeps_no_copy_while_a_question_waits_and_says_when_the_file_is_gone(start):
    upload = worked(start(DOUBTFUL))
    assert (upload.stage, files()) == (Stage.ASKING, [])
    FilePart.objects.all().delete()
    uploads.answer(upload=upload, answers={"time_zone": "UTC"})
    assert "Upload it again" in worked(upload).error
