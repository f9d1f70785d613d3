import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from tests.factories import decide, post
from triage.models import Outcome, Post

pytestmark = pytest.mark.django_db

CHAT = ("The tomatoes are finally ripe, so we made soup.", "none")
CRISIS = ("I have written the note and I will take the pills tonight.", "severe")


def run(*arguments):
    call_command("replay", *map(str, arguments), stdout=(out := StringIO()))
    return out.getvalue()


@pytest.fixture
def rows():
    """A rush of chat with a crisis near its end, and then a quiet hour."""
    times = [f"2026-03-14T09:{minute:02}:00Z" for minute in range(20)] + ["2026-03-14T11:00:00Z"]
    posts = [CHAT] * 18 + [CRISIS] + [CHAT] * 2
    return [
        {"id": f"p{n}", "member": f"m{n}", "text": text, "created_at": at, "level": level}
        for n, (at, (text, level)) in enumerate(zip(times, posts, strict=True))
    ]


def json_lines(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def test_the_real_model_puts_a_crisis_with_no_keyword_first_and_nothing_is_stored(rows, tmp_path):
    waits = json.loads(run(json_lines(tmp_path / "posts.jsonl", rows), "--json"))
    assert list(waits) == ["lantern", "keyword_first", "oldest_first"]
    assert waits["lantern"]["severe"] < waits["oldest_first"]["severe"] / 10
    assert waits["keyword_first"]["severe"] == waits["oldest_first"]["severe"]
    assert waits["lantern"]["none"] > waits["oldest_first"]["none"]
    assert waits["lantern"]["low"] is None
    assert not Post.objects.exists()


def test_a_spreadsheet_with_no_ids_gives_the_same_waits(rows, tmp_path):
    lines = [f'14/03/2026 {row["created_at"][11:16]};"{row["text"]}";{row["level"].title()} ' for row in rows]
    (table := tmp_path / "posts.csv").write_text(
        "\r\n".join(["March", "Date;Text;Level", *lines[::-1], ";;"])
    )
    assert run(table, "--json") == run(json_lines(tmp_path / "posts.jsonl", rows), "--json")


def test_the_table_and_the_plot_show_every_level(rows, tmp_path):
    plot = tmp_path / "waits.html"
    text = run(json_lines(tmp_path / "posts.jsonl", rows), "--moderators", 1, "--minutes", 3, "--plot", plot)
    assert text.startswith("1 moderator takes 3 min to read a post")
    assert text.count("Severe") == text.count("No sign of risk") == 3
    assert '"name":"Keywords first"' in plot.read_text()
    with pytest.raises(CommandError, match="needs a new file"):
        run(tmp_path / "posts.jsonl", "--plot", plot)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"level": "high"}, "Line 4: The level must be one of none, low, moderate, severe"),
        ({"level": None}, "Line 4: The level must be"),
        ({"created_at": "soon"}, "Line 4: The date is missing or cannot be read"),
        ({"text": None}, "Line 4: The text is missing"),
    ],
)
def test_a_bad_row_is_named(rows, tmp_path, change, message):
    rows[3] |= change
    with pytest.raises(CommandError, match=message):
        run(json_lines(tmp_path / "posts.jsonl", rows))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "Give either a file"),
        (["posts.csv", "--moderators", "0"], "--moderators: Ensure this value is greater"),
        (["posts.csv", "--minutes", "nan"], "--minutes: Enter a number"),
        (["--first-day", "2026-03-02", "--last-day", "2026-03-01"], "--last-day: This is before"),
        (["--first-day", "2026-03-02", "--last-day", "9999-12-31"], "no posts to replay"),
    ],
)
def test_a_bad_option_is_named(arguments, message):
    with pytest.raises(CommandError, match=message):
        run(*arguments)


def test_a_file_with_no_levels_or_too_many_posts_is_refused(rows, tmp_path, monkeypatch):
    bare = [{name: row[name] for name in ("id", "member", "text", "created_at")} for row in rows]
    with pytest.raises(CommandError, match="No column was found for the level"):
        run(json_lines(tmp_path / "bare.jsonl", bare))
    monkeypatch.setattr("triage.staffing.replay.MOST_POSTS", 20)
    with pytest.raises(CommandError, match="up to 20 posts"):
        run(json_lines(tmp_path / "posts.jsonl", rows))


def test_a_period_takes_the_teams_level_over_the_models(forum, other_forum, moderator):
    decide(post(forum, "LOW"), moderator, Outcome.RESPONDED, corrected_level="severe")
    post(other_forum, "MODERATE")
    today = timezone.localdate()
    waits = json.loads(run("--first-day", today, "--last-day", today, "--source", forum.name, "--json"))
    assert waits["lantern"] == {"severe": 0, "moderate": None, "low": None, "none": None}
