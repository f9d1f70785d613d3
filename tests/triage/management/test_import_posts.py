import io
from datetime import timedelta

import pytest
from django.apps import apps
from django.core.management import CommandError, call_command
from django.utils import timezone

from tests.factories import grant, score_all, send
from tests.files import save, table, tweet, x_archive
from triage.actions import consent, imports, intake, retention
from triage.models import AuditEntry, Event, Member, Post, Revision, Via


@pytest.fixture
def run(forum, tmp_path, monkeypatch):
    monkeypatch.setattr(imports, "BATCH_ROWS", 2)
    monkeypatch.setattr(imports, "CONSENT_CHUNK", 2)

    def run_(content, *options, listed="ash\n"):
        out, files = io.StringIO(), [save(tmp_path, content), "--consent", save(tmp_path, listed, "consent")]
        call_command("import_posts", *files, "--source", "Harbour", *options, stdout=out)
        return out.getvalue()

    return run_


def stored():
    return sorted(Revision.objects.values_list("post__member__external_id", "text"))


def row_counts():
    return {model: model.objects.count() for model in apps.get_app_config("triage").get_models()}


def test_only_members_on_the_list_or_already_consenting_are_imported(run, forum):
    grant(forum, "bo")
    printed = run(
        table((1, "ash", "a"), (2, "stranger", "secret"), (3, "bo", "[quote=stranger]secret[/quote]b"))
    )
    assert stored() == [("ash", "a"), ("bo", "[…]b")]
    assert "New posts: 2" in printed
    assert "has not consented, or has withdrawn: line 3" in printed
    assert "stranger" not in printed
    assert "secret" not in printed


def test_consent_in_another_forum_does_not_count(run, other_forum):
    grant(other_forum, "bo")
    run(table((1, "bo", "b")))
    assert stored() == []


def test_old_posts_are_history_and_recent_ones_live(run):
    run(table((1, "ash", "old"), (2, "ash", "new", (timezone.now() - timedelta(days=1)).isoformat())))
    assert dict(Revision.objects.values_list("text", "live")) == {"old": False, "new": True}


def test_importing_twice_adds_nothing_even_after_windows_has_saved_the_file(run):
    content = table((1, "ash", '"two\nlines"'), (2, "ash", "b"), (3, "ash", "c"))
    run(content)
    assert "Already here: 3" in run(content.replace("\n", "\r\n"))
    assert Revision.objects.count() == 3


def test_a_file_brings_back_no_erased_member_and_no_erased_post(run, forum):
    content = table((1, "ash", "a"), (2, "bo", "b"))
    run(content, listed="ash\nbo")
    score_all()
    consent.withdraw(forum=forum, member_id="ash", via=Via.FORUM)
    intake.delete_post(forum=forum, post_id="2")
    run(content, listed="ash\nbo")
    assert stored() == []
    assert [member.external_id for member in Member.objects.all()] == ["bo"]


def test_a_dry_run_stores_nothing_and_reports_what_the_import_then_does(run, forum):
    grant(forum, "bo")
    send(forum, "known", "bo", id="9")
    consent.withdraw(forum=forum, member_id="gone", via=Via.FORUM)
    rows = [(1, "ash", "a"), (9, "bo", "known"), (2, "gone", "x"), (3, "cy", "x"), (1, "ash", "a")]
    content = table(*rows, (1, "bo", "x"), (1, "ash", "edited"), (9, "bo", "new"), (4, "ash", "x", "?"))
    before, listed = row_counts(), "ash\nbo\ngone\nash"
    rehearsed = run(content, "--dry-run", listed=listed)
    assert row_counts() == before
    assert "members: 1\nNew posts: 1\nChanged posts: 2\nAlready here: 2\nLeft out: 4" in rehearsed
    assert rehearsed == run(content, listed=listed) + "This was a dry run: nothing was stored.\n"


def test_a_doubt_on_the_last_row_is_raised_before_anything_is_stored(run):
    content = table(*((number, "ash", "x") for number in range(9)), (9, "ash", "x", "03/04/2024"))
    with pytest.raises(CommandError, match=r"(?s)line 11.*--date-order.*--time-zone"):
        run(content)
    assert not Member.objects.exists()
    run(content, "--date-order", "day-first", "--time-zone", "UTC")
    assert Post.objects.get(external_id="9").created_at.month == 4


def test_columns_are_mapped_by_option(run):
    content = table((1, "ash", "hallo")).replace("text", "Beitrag")
    with pytest.raises(CommandError, match="--column text=NAME"):
        run(content)
    assert "Columns: text='Beitrag'" in run(content, "--column", "text=Beitrag")


def test_a_missing_file_is_named_as_the_cause(forum, tmp_path):
    with pytest.raises(CommandError, match="consent list was not found"):
        call_command("import_posts", save(tmp_path, table()), source="Harbour", consent=tmp_path / "none")


def test_the_report_lists_every_row_and_overwrites_no_file(run, tmp_path):
    content, report = table(*((number, "cy", "x") for number in range(25))), tmp_path / "report.csv"
    assert "21 and 5 more" in run(content, "--report", report)
    assert [line.split(",")[0] for line in report.read_text().splitlines()] == [
        "line",
        *map(str, range(2, 27)),
    ]
    with pytest.raises(CommandError, match="File exists"):
        run(content, "--report", report)


def test_every_stored_post_is_audited(run, forum):
    run(table(*((number, "ash", "x") for number in range(5))))
    entries = AuditEntry.objects.filter(event=Event.POSTS_IMPORTED, forum_id=forum.pk)
    assert sum(entry.details["posts"] for entry in entries) == 5


@pytest.mark.parametrize("member", ["4242", "ash_x", "@ash_x"])
def test_an_archive_belongs_to_whichever_of_its_owners_names_consents(run, member):
    run(x_archive(tweet(1, "mine")), listed=f"bo\n{member}")
    assert stored() == [(member, "mine")]


def test_an_archives_owner_can_be_given_and_must_still_consent(run):
    archive = x_archive(tweet(1, "mine"))
    assert "--member" in run(archive)
    run(archive, "--member", "bo")
    assert stored() == []
    run(archive, "--member", "ash")
    assert stored() == [("ash", "mine")]


def test_an_owner_who_withdrew_does_not_return_under_another_of_their_names(run, forum):
    consent.withdraw(forum=forum, member_id="ash_x", via=Via.FORUM)
    run(x_archive(tweet(1, "mine")), listed="4242")
    assert stored() == []


def test_giving_another_id_does_not_bring_back_the_archive_of_someone_who_withdrew(run, forum):
    consent.withdraw(forum=forum, member_id="4242", via=Via.MEMBER)
    run(x_archive(tweet(1, "a")), "--member", "ash")
    assert stored() == []


def test_a_refused_consent_list_leaves_no_report_in_the_way_of_the_next_try(run, tmp_path):
    with pytest.raises(CommandError, match="several columns"):
        run(table((1, "ash", "a")), "--report", tmp_path / "report", listed="ash,yes\n")
    assert not (tmp_path / "report").exists()


@pytest.mark.parametrize(("options", "kept"), [([], [("ash", "edited")]), (["--dry-run"], [])])
def test_what_retention_erased_returns_only_if_it_was_edited(run, wait, options, kept):
    run(table((1, "ash", "a"), (2, "ash", "b")))
    wait(days=400)
    retention.apply_retention()
    printed = run(table((1, "ash", "a"), (2, "ash", "edited")), *options)
    assert "New posts: 0\nChanged posts: 1\nAlready here: 1" in printed
    assert stored() == kept
