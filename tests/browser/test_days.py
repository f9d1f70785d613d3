"""Each role's day in Chromium, on `scripts/run --demo`: real Postgres, workers and model."""

import json
import re
import signal
import subprocess
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

import psycopg
import pytest
from playwright.sync_api import expect

from lantern.postgres import programs
from tests import receivers
from tests.stack import Stack, wait_for

CRISIS = "I lost my job and my wife left me. I am going to kill myself tonight, I have written the note."


@pytest.fixture(scope="module")
def stack():
    with Stack(demo=True) as running:
        yield running


@pytest.fixture(scope="module")
def api(stack):
    token = stack.manage("source_add", "Second forum").splitlines()[-1]

    def call(method, path, body=None):
        data = json.dumps(body).encode()
        request = Request(
            f"{stack.url}/api/v1/{path}", data, {"Authorization": f"Bearer {token}"}, method=method
        )
        return json.loads(build_opener(ProxyHandler({})).open(request, timeout=30).read() or "null")

    return call


@pytest.fixture
def post(api):
    def send(member, text, number=1):
        api("PUT", f"members/{member}/consent", {"granted": True, "policy_version": "1"})
        now = datetime.now(UTC).isoformat()
        api(
            "POST",
            "posts",
            {"posts": [{"id": f"{member}-{number}", "member": member, "text": text, "created_at": now}]},
        )

    return send


@pytest.fixture
def sign_in(stack, open_page):
    def as_role(role, **options):
        page = open_page(stack.url, **options)
        page.fill("[name=login]", role)
        page.fill("[name=password]", stack.passwords[role])
        page.keyboard.press("Enter")
        page.get_by_role("navigation", name="Main").wait_for()
        return page

    return as_role


def open_case(page, member):
    page.locator(".row", has_text=member).click()
    expect(page.locator("#case h1")).to_have_text(member)


def escalate(page, member, reason):
    open_case(page, member)
    page.keyboard.press("e")
    page.keyboard.type(reason)
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_text("Saved: escalated")).to_be_visible()


def test_a_moderator_finds_the_crisis_on_top_and_decides_by_keyboard(sign_in, assert_accessible):
    page = sign_in("moderator")
    expect(page.locator(".row").first).to_contain_text("quiet_heron")
    assert_accessible(page)

    page.keyboard.press("n")
    expect(page.locator("#case h1")).to_have_text("quiet_heron")
    expect(page.locator(".post.concerning mark.evidence").first).to_be_visible()
    expect(page.locator(".post.concerning mark.stressor").first).to_be_visible()
    assert_accessible(page)

    page.keyboard.press("a")
    page.keyboard.press("Control+Enter")
    expect(page.get_by_text("takes a reason")).to_be_visible()
    page.keyboard.press("r")
    page.keyboard.press("Control+Enter")
    expect(page.get_by_text("Saved: responded")).to_be_visible()
    expect(page.locator(".row", has_text="quiet_heron")).to_have_count(0)

    page.get_by_role("link", name="Back to that case").click()
    page.get_by_role("button", name="Reopen the case").click()
    expect(page.locator(".row").first).to_contain_text("quiet_heron")
    page.get_by_role("link", name="The whole history").click()
    assert_accessible(page)
    page.get_by_role("link", name="Shift").click()
    assert_accessible(page)


def test_a_new_severe_case_announces_itself_and_no_row_moves_under_the_pointer(sign_in, post):
    page = sign_in("moderator")
    before = page.locator(".row .name").all_inner_texts()
    page.locator(".row").nth(2).hover()
    post("newcomer", CRISIS)
    expect(page.get_by_text("A new severe case needs reading now")).to_be_visible()
    expect(page.locator("#held")).to_be_visible()
    assert page.locator(".row .name").all_inner_texts() == before

    page.locator("#held").click()
    open_case(page, "newcomer")
    page.get_by_label("Note or reason").fill("half a thought")
    post("newcomer", "Thank you all for listening to me.", 2)
    page.get_by_role("button", name="Show what is new").click()
    expect(page.locator(".post").first).to_contain_text("New to you")
    expect(page.get_by_label("Note or reason")).to_have_value("half a thought")


def test_an_admin_sets_up_paging_and_looks_over_the_service(stack, sign_in, assert_accessible):
    page = sign_in("admin")
    with receivers.web_server() as chat, ExitStack() as afterwards:
        # A page must not wait for the scorer.
        stack.child("scoring").send(signal.SIGSTOP)
        afterwards.callback(stack.child("scoring").send, signal.SIGCONT)
        page.get_by_role("link", name="Set one up").click()
        page.get_by_label("Name", exact=True).fill("Team chat")
        page.get_by_label("Apprise address").fill(f"json://{chat.address}/")
        page.get_by_role("button", name="Add the channel").click()
        page.get_by_role("button", name="Send a test page").click()
        expect(page.get_by_role("row", name="Team chat")).to_contain_text("Sent")
        assert "test page" in chat.bodies[0]
    page.locator("main").get_by_role("button", name="Acknowledge").click()
    expect(page.get_by_text("Acknowledged by")).to_be_visible()
    page.goto(f"{stack.url}/admin/site/channels/")
    page.get_by_role("button", name="Remove Team chat").click()

    for link in page.locator(".admin > nav a").all_inner_texts():
        page.locator(".admin > nav").get_by_role("link", name=link, exact=True).click()
        expect(page.locator("h1")).to_have_text(link)
        assert_accessible(page)
    assert "Intact" in stack.manage("audit_verify")


def test_a_clinician_is_paged_acts_and_sets_a_follow_up(sign_in, post, assert_accessible):
    post("escalated_one", CRISIS)
    moderator = sign_in("moderator")
    escalate(moderator, "escalated_one", "Has a plan for tonight")

    page = sign_in("clinician")
    assert_accessible(page)
    page.locator(".banner", has_text="was escalated").get_by_role("button", name="Acknowledge").click()
    expect(page.get_by_text("You have this case")).to_be_visible()
    expect(page.get_by_text("Has a plan for tonight").first).to_be_visible()
    moderator.get_by_role("link", name="Escalated").click()
    expect(moderator.locator(".row", has_text="escalated_one")).to_contain_text("Demo clinician")

    page.get_by_label("What to record").select_option(label="Made a safety plan")
    page.get_by_label("Details").fill("Their sister is staying over")
    page.get_by_role("button", name="Add to the record").click()
    expect(page.locator(".entry", has_text="Their sister is staying over")).to_be_visible()
    assert_accessible(page)
    page.get_by_role("link", name="Hand-over summary").click()
    expect(page.get_by_text("Their sister is staying over")).to_be_visible()
    assert_accessible(page)

    page.get_by_role("link", name="Back to the case").click()
    page.get_by_label("Follow up later").check()
    page.get_by_label("Follow up on").fill(f"{datetime.now(UTC) + timedelta(3):%Y-%m-%d}")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("heading", name="To follow up later")).to_be_visible()


def test_the_queue_and_a_case_fit_a_phone(sign_in):
    page = sign_in("moderator", viewport={"width": 375, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 375
    open_case(page, "quiet_heron")
    assert page.evaluate("document.documentElement.scrollWidth") == 375


def test_after_a_withdrawal_no_dump_log_upload_or_broker_file_holds_a_member_s_words(
    stack, api, post, sign_in, open_page, assert_accessible
):
    marker, database = "zanzibarmarker", stack.home.database_url()
    member = f"{marker}_member"
    post(member, f"{CRISIS} {marker}")
    post("friend", f"[quote={member}]{marker}[/quote] Hang in there.")
    escalate(sign_in("moderator"), member, f"They wrote {marker}")

    # A failed constraint quotes its row. Fail one in the web process, and one in a worker.
    with psycopg.connect(database, autocommit=True) as connection:
        trap = "text !~ 'Please refuse' AND (text !~ 'unscorable' OR reading <> 'scored')"
        connection.execute(f"ALTER TABLE triage_revision ADD CONSTRAINT trap CHECK ({trap})")
    with pytest.raises(HTTPError, match="500"):
        post(member, f"Please refuse {marker}", 2)
    post(member, f"This one is unscorable, {marker}", 3)
    wait_for(lambda: "CheckViolation" in (stack.home.logs / "scoring.log").read_text())
    assert "CheckViolation" in (stack.home.logs / "web.log").read_text()

    def dump():
        return subprocess.run(
            [programs.newest() / "pg_dump", database], capture_output=True, check=True
        ).stdout

    assert marker.encode() in dump()
    link = api("POST", f"member-links/{member}")["url"]
    own = open_page(link)
    expect(own.get_by_role("cell", name="A moderator")).to_be_visible()
    assert "#" not in own.url
    assert_accessible(own)
    own.get_by_text("Withdraw my consent").click()
    own.get_by_role("button", name="Withdraw and erase my data").click()
    expect(own.get_by_text("a clinician will see")).to_be_visible()

    clinician = sign_in("clinician")
    open_case(clinician, member)
    clinician.get_by_role("button", name="Take this case").click()
    clinician.get_by_label("Close the case").check()
    clinician.get_by_label("Note or reason").fill(f"Spoke about {marker}")
    clinician.get_by_role("button", name="Save").click()
    expect(clinician.get_by_text("Saved.")).to_be_visible()

    secrets = re.compile(f"{marker}|{re.escape(link.split(':')[-1])}".encode())
    files = [path for path in stack.home.state.rglob("*") if path.is_file()]
    assert {"web.log", "scoring.log", "postgres.log", "erasures"} <= {path.name for path in files}
    assert [path for path in files if secrets.search(read_if_there(path))] == []
    assert not secrets.search(dump() + stack.output.encode())
    assert "Intact" in stack.manage("audit_verify")


def read_if_there(path):
    """A worker can take a broker's file at any moment."""
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return b""
