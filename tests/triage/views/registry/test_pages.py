import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.test import Client

from tests.learning import FILES, compared, in_shadow
from triage import jobs
from triage.actions import registry
from triage.models.registry import FILE_NAMES, Bundle, Retraining, Standing
from triage.selectors.registry import files_of

URL = "/admin/site/models/"


@pytest.fixture
def client(signed_in, admin):
    return signed_in(admin)


def files(weights=b"weights"):
    return {"description": SimpleUploadedFile("a", b"{}"), "weights": SimpleUploadedFile("b", weights)}


def test_a_new_site_is_told_why_it_cannot_retrain_yet(client):
    page = client.post(f"{URL}retrain/", {"language": "es"}, follow=True).text
    assert "too little to learn from in Spanish" in page
    assert page.count("the model that ships with Lantern") == 2
    assert "Choose a language" in client.post(f"{URL}retrain/", {"language": "xx"}, follow=True).text


def test_a_bundle_too_large_for_memory_is_added_whole(client):
    weights = bytes(range(256)) * 12_000
    assert "is being checked" in client.post(f"{URL}add/", files(weights), follow=True).text
    assert files_of(Bundle.objects.get().pk) == (b"{}", weights)


def test_an_upload_needs_both_files_the_form_s_token_and_a_size_within_the_limit(client, admin):
    assert "Choose both files" in client.post(f"{URL}add/", follow=True).text
    client.post(f"{URL}add/", files(), CONTENT_LENGTH=str(registry.LARGEST_BUNDLE + 1))
    assert "100 MB at most" in client.get(URL).text
    strict = Client(enforce_csrf_checks=True)
    strict.force_login(admin)
    assert strict.post(f"{URL}add/", files()).status_code == 403
    assert not Bundle.objects.exists()


def test_the_reason_for_a_refusal_is_shown_as_text(client):
    registry.refuse(registry.add(files=FILES), "It needs the encoder '<b>'.")
    assert "was refused.</strong> It needs the encoder &#x27;&lt;b&gt;" in client.get(URL).text


def test_the_server_refuses_a_promotion_whatever_the_button_says(client):
    bundle = compared(in_shadow())
    assert "was not promoted" in client.post(f"{URL}{bundle.pk}/promote/", follow=True).text
    client.post(f"{URL}{bundle.pk}/discard/")
    assert Bundle.objects.get().standing == Standing.DISCARDED


def test_progress_shows_until_the_page_is_out_of_date(client, admin):
    run = Retraining.objects.create(language="en", started_by=admin, progress="running", percent=40)
    progress = f"{URL}progress/?stage=retraining{run.pk}"
    assert "worker is not running" in client.get(progress).text
    jobs.worked(jobs.TRAIN)
    page = client.get(progress).text
    assert "40%" in page
    assert "not running" not in page
    client.post(f"{URL}retrain/{run.pk}/cancel/")
    assert client.get(progress).headers["HX-Refresh"] == "true"


def test_the_commands_add_a_folder_and_write_it_out_again(db, tmp_path):
    with pytest.raises(CommandError, match=r"Cannot read .*bundle\.json"):
        call_command("model_add", tmp_path)
    for name, content in zip(FILE_NAMES, FILES, strict=True):
        (tmp_path / name).write_bytes(content)
    call_command("model_add", tmp_path, wait=0)
    call_command("model_export", Bundle.objects.get().pk, tmp_path / "out")
    assert tuple((tmp_path / "out" / name).read_bytes() for name in FILE_NAMES) == FILES
    with pytest.raises(CommandError, match="exists"):
        call_command("model_export", Bundle.objects.get().pk, tmp_path / "out")
