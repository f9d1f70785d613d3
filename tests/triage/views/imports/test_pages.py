import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from tests.factories import make_user
from tests.files import AT, table
from triage.actions import uploads
from triage.models import Revision, Role
from triage.models.imports import Import, Stage

POSTS = table((1, "ash", "words"), (2, "stranger", "secret"))


def upload(client, forum, content=POSTS, **fields):
    files = {
        "file": SimpleUploadedFile("a.csv", content.encode()),
        "consent": SimpleUploadedFile("c", b"ash"),
    }
    return client.post("/admin/imports/", {"forum": forum.pk, "run": "import", **files, **fields})


@pytest.fixture
def client(signed_in, admin):
    return signed_in(admin)


def test_an_upload_shows_progress_and_then_a_report_without_words_or_names(client, forum):
    url = upload(client, forum)["Location"]
    assert "Waiting for its turn" in client.get(f"{url}progress/").text
    uploads.work()
    assert client.get(f"{url}progress/")["HX-Refresh"] == "true"
    page, listed = client.get(url).text, b"".join(client.get(f"{url}left-out.csv").streaming_content).decode()
    assert "<strong>1</strong> New posts" in page
    assert listed == 'line,reason\r\n3,"The member has not consented, or has withdrawn"\r\n'
    assert "secret" not in page
    assert "stranger" not in page


def test_columns_are_matched_on_the_page_and_their_names_stay_text(client, forum):
    url = upload(
        client,
        forum,
        f"id,member,<b>body</b>x,_<user>,date\n1,ash,words,x,{AT}\n".replace("member", "author"),
    )["Location"]
    uploads.work()
    page = client.get(url).text
    assert "&lt;user&gt;" in page
    assert "<user>" not in page
    answers = {"column_id": "id", "column_member": "author", "column_created_at": "date"}
    assert "This field is required" in client.post(url, answers).text
    client.post(url, {**answers, "column_text": "<b>body</b>x"})
    uploads.work()
    assert Revision.objects.get().text == "words"


def test_columns_that_would_match_can_be_chosen_anyway(client, forum):
    url = upload(client, forum, ask_columns="on")["Location"]
    uploads.work()
    assert '<option value="text" selected>' in client.get(url).text


def test_an_admin_of_another_forum_can_neither_upload_nor_see_nor_stop(client, signed_in, forum, other_forum):
    url, other = upload(client, forum)["Location"], signed_in(make_user("otto", Role.ADMIN, other_forum))
    assert "Select a valid choice" in upload(other, forum).text
    assert url not in other.get("/admin/imports/").text
    replies = [other.get(url + page) for page in ("", "progress/", "left-out.csv")]
    assert {reply.status_code for reply in [*replies, other.post(url), other.post(f"{url}stop/")]} == {404}
    assert Import.objects.get().stage == Stage.WAITING
    client.post(f"{url}stop/")
    assert "Nothing was stored" in client.get(url).text


def test_an_upload_over_the_limit_is_refused(client, forum):
    reply = client.post("/admin/imports/", CONTENT_LENGTH=str(uploads.LARGEST_UPLOAD + 1))
    assert "The file is over" in client.get(reply["Location"]).text
    assert not Import.objects.exists()


def test_an_upload_needs_the_forms_token(admin, forum):
    client = Client(enforce_csrf_checks=True)
    client.force_login(admin)
    assert upload(client, forum).status_code == 403
