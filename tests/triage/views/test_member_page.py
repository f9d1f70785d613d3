import pytest

from tests.factories import post, screen
from triage.actions import forums
from triage.models import Member


@pytest.fixture
def visit(client, forum):
    headers = {"Authorization": f"Bearer {forums.issue_token(forum=forum)}"}
    path, token = client.post("/api/v1/member-links/ash", headers=headers).json()["url"].split("#")
    return lambda **form: client.post(path, {"token": token, **form})


def test_a_member_sees_which_roles_looked_but_no_names(forum, moderator, visit):
    screen(post(forum, "LOW"), moderator)
    reply = visit()
    assert "A moderator" in reply.text
    assert "72 hours" in reply.text
    assert ">mo<" not in reply.text
    assert reply["Referrer-Policy"] == "no-referrer"


def test_a_member_downloads_their_own_data_only(forum, visit):
    post(forum, "mine", id="1")
    post(forum, "mine, edited", id="1")
    post(forum, "theirs", "birch")
    (only,) = visit(step="download").json()["posts"]
    assert [revision["text"] for revision in only["revisions"]] == ["mine, edited", "mine"]


def test_a_member_withdraws(forum, visit):
    post(forum, "LOW")
    assert "has been erased" in visit(step="withdraw").text
    assert not Member.objects.exists()


def test_a_held_member_is_told_the_truth(forum, visit):
    post(forum, "SEVERE")
    assert "a clinician will see" in visit(step="withdraw").text


def test_a_link_lasts_15_minutes_and_cannot_be_made_up(forum, wait, visit):
    post(forum, "fine")
    assert visit(token=f"{Member.objects.get().key}:1:x").status_code == 403
    wait(minutes=14)
    assert visit().status_code == 200
    wait(minutes=2)
    assert visit(step="withdraw").status_code == 403
    assert Member.objects.exists()


def test_a_member_turns_training_on_and_off(forum, visit):
    post(forum, "fine")
    assert "Learning from your posts is off" in visit().text
    assert "Learning from your posts is on" in visit(step="allow_training").text
    assert visit(step="download").json()["training"]["allowed"]
    assert "Learning from your posts is off" in visit(step="stop_training").text
    assert Member.objects.get().consents
