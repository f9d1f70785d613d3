from playwright.sync_api import expect

from tests.files import save
from triage.actions import uploads
from triage.models import Post

SAVED_BY_EXCEL = (
    "\ufeffExport\r\n\r\nID;Member;Text;Date\r\n1;ash;Hello;03/04/2024 09:30\r\n2;bo;Hi;04/04/2024\r\n"
)


def test_an_admin_uploads_a_file_settles_its_dates_and_reads_the_report(
    live_server, open_page, assert_accessible, forum, admin, tmp_path
):
    page = open_page(f"{live_server.url}/admin/imports/", admin)
    assert_accessible(page)
    page.get_by_label("File of posts").set_input_files(save(tmp_path, SAVED_BY_EXCEL))
    page.get_by_label("Consent list").set_input_files(save(tmp_path, "ash\r\n", "consent"))
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_text("Waiting for its turn")).to_be_visible()
    uploads.work()
    page.get_by_label("Day first: 3 April 2024").check()
    page.get_by_label("Which time zone").select_option("Europe/London")
    assert_accessible(page)
    page.get_by_role("button", name="Go on").click()
    expect(page.get_by_text("Waiting for its turn")).to_be_visible()
    uploads.work()
    expect(page.get_by_role("row", name="The member has not consented")).to_contain_text("5")
    assert_accessible(page)
    assert Post.objects.get().created_at.isoformat() == "2024-04-03T08:30:00+00:00"
