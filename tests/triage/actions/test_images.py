import json
import re
from base64 import b64encode
from io import BytesIO
from zipfile import ZipFile

import pytest

from tests.factories import decide, grant, post, screen, send
from tests.members import picture, write
from triage.actions import consent, decisions, forums, images, intake, reading, retention
from triage.connectors import pictures
from triage.errors import CaseChanged
from triage.models import AuditEntry, Case, Event, Member, Outcome, Via, Why
from triage.models.images import Image
from triage.selectors import member_page


@pytest.fixture
def upload(client, forum):
    headers = {"Authorization": f"Bearer {forums.issue_token(forum=forum)}"}

    def call(post_id="1", file=None):
        file = picture() if file is None else file
        return client.post(f"/api/v1/post-images/{post_id}", file, "image/png", headers=headers)

    return call


def withdraw(forum):
    consent.withdraw(forum=forum, member_id="ash", via=Via.FORUM)


def test_an_image_is_stored_once(forum, upload):
    post(forum, "fine", id="t/1")
    assert [upload("t/1").json() for _ in "12"] == [{"outcome": "accepted"}, {"outcome": "unchanged"}]
    assert Image.objects.count() == 1


def test_nothing_is_stored_without_consent_or_for_another_forum_s_post(forum, other_forum, upload):
    send(forum, "no consent", id="1")
    post(other_forum, "fine", id="1")
    assert upload().status_code == 404
    post(forum, "SEVERE", id="2")
    withdraw(forum)
    assert upload("2").json()["outcome"] == "no_consent"
    assert not Image.objects.exists()


def test_a_withdrawal_during_decoding_wins(forum, upload, monkeypatch):
    post(forum, "SEVERE", id="1")
    decode = pictures.from_upload
    monkeypatch.setattr(pictures, "from_upload", lambda file: withdraw(forum) or decode(file))
    assert (upload().json()["outcome"], Image.objects.count()) == ("no_consent", 0)


def test_limits_are_refused_with_the_reason(forum, upload):
    post(forum, "fine", id="1")
    for shade in range(images.IMAGES_A_POST):
        upload(file=picture((shade, 0, 0)))
    assert upload(file=picture((0, 0, 0))).json() == {"outcome": "unchanged"}
    post(forum, "fine", id="2")
    replies = [upload(), upload("2", b"words"), upload("2", bytes(pictures.LARGEST_FILE + 1))]
    assert [reply.status_code for reply in replies] == [422, 422, 413]
    assert "already has 20 images" in replies[0].json()["detail"]


def test_a_page_holds_only_the_blur_and_the_click_is_audited(forum, upload, moderator, signed_in):
    case, client = post(forum, "LOW", id="1"), signed_in(moderator)
    upload()
    image = Image.objects.get()
    for path in (f"/cases/{case.pk}/", f"/members/{case.member_id}/", f"/members/{case.member_id}/posts/"):
        found = set(re.findall(r"base64,([^\"]+)", client.get(path).text))
        assert found == {b64encode(image.blurred).decode()}
    assert client.get(f"/members/images/{image.pk}/").status_code == 405
    assert not AuditEntry.objects.filter(event=Event.IMAGE_SEEN).exists()

    reply = client.post(f"/members/images/{image.pk}/")
    assert b64encode(image.jpeg).decode() in reply.text
    assert "no-store" in reply["Cache-Control"]
    seen = AuditEntry.objects.get(event=Event.IMAGE_SEEN)
    assert (seen.actor_id, seen.member_id) == (moderator.pk, case.member_id)


def test_who_may_see_an_image(forum, upload, moderator, outsider, clinician, admin, signed_in):
    post(forum, "SEVERE", id="1")
    upload()

    def statuses():
        url = f"/members/images/{Image.objects.get().pk}/"
        return [signed_in(user).post(url).status_code for user in (moderator, outsider, clinician, admin)]

    assert statuses() == [200, 404, 200, 403]
    withdraw(forum)
    assert statuses() == [404, 404, 200, 403]


@pytest.mark.parametrize("on", ["earlier", "concerning"])
def test_an_image_that_arrives_must_be_seen_before_the_case_closes(forum, upload, moderator, on):
    post(forum, "fine", id="earlier")
    case = post(forum, "LOW", id="concerning")
    seen = screen(case, moderator)
    upload(on)
    with pytest.raises(CaseChanged):
        decisions.decide(case=case, user=moderator, outcome=Outcome.NO_ACTION, screen=seen)
    file = reading.read_case(case=case, user=moderator, seen=seen)
    assert [shown.post.external_id for shown in file.posts if shown.new] == [on]


def test_a_live_post_with_only_an_image_is_not_scored_even_if_decided_before_it_came(
    forum, upload, moderator
):
    case = post(forum, "", id="1")
    upload()
    assert case.concerns.get().why == Why.NOT_SCORED
    decide(case, moderator, Outcome.NO_ACTION)
    upload(file=picture("red"))
    assert Case.objects.open().get().why == Why.NOT_SCORED


def test_an_image_in_history_opens_no_case(forum, upload):
    write(forum, ("", 30))
    assert upload("0").json()["outcome"] == "accepted"
    assert images.score_next_image(Scorer(1))
    assert not Case.objects.exists()


@pytest.mark.parametrize("how", ["post", "member", "retention"])
def test_an_image_is_erased_for_good(forum, upload, wait, how):
    post(forum, "fine", id="1")
    upload()
    if how == "post":
        intake.delete_post(forum=forum, post_id="1")
    elif how == "member":
        withdraw(forum)
    else:
        wait(days=366)
        retention.apply_retention()
    upload()
    assert not Image.objects.exists()


def test_the_member_s_download_holds_their_images(forum, upload, client):
    post(forum, "mine", id="1")
    post(forum, "theirs", "birch", id="2")
    upload("1"), upload("2", picture("red"))
    token = member_page.link_for(Member.objects.get(external_id="ash").key).url
    reply = client.post("/me/", {"token": token, "step": "download"})
    archive = ZipFile(BytesIO(b"".join(reply.streaming_content)))
    ((image,),) = [each["images"] for each in json.loads(archive.read("my-lantern-data.json"))["posts"]]
    assert archive.namelist()[1:] == [image["file"]]
    assert archive.read(image["file"]) == bytes(Image.objects.get(post__external_id="1").jpeg)


class Scorer:
    def __init__(self, score, name="first"):
        self.given, self.name = score, name

    def score(self, files):
        return [float(self.given)] * len(files)


@pytest.mark.parametrize("text", ["SEVERE", "MODERATE", "", "LOW", "DISTRESS", "fine"])
@pytest.mark.parametrize("score", [0, 1])
def test_an_image_score_can_raise_a_case_to_low_and_never_lowers_one(forum, upload, text, score):
    before = post(forum, text, id="1")
    upload()
    assert [images.score_next_image(Scorer(score)) for _ in "12"] == [True, False]
    images.score_next_image(Scorer(0, "second"))
    after = Case.objects.open().first()
    if before and before.band <= 3:
        assert (after.why, after.level, after.deadline) == (before.why, before.level, before.deadline)
    else:
        assert (after and after.why) == (Why.LOW if score else before and before.why)
    assert Image.objects.get().flagged == bool(score)


def test_words_are_scored_before_their_image_and_a_failure_blocks_nothing(forum, upload):
    grant(forum)
    send(forum, "fine", id="1")
    upload()
    assert not images.score_next_image(Scorer(1))
    post(forum, "fine")
    assert [images.score_next_image(Scorer("broken")) for _ in "12"] == [True, False]
    assert Image.objects.get().score is None
