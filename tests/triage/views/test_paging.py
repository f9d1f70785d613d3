import pytest
from django.db import connection

from triage.actions import site
from triage.errors import Refused
from triage.models import Alert, AuditEntry, Channel, Event, Shift, Site

MAIL = {"form": "mail", "smtp_host": "mail.example", "smtp_port": 587, "smtp_security": "starttls"}
MAIL |= {"smtp_user": "lantern", "smtp_sender": "lantern@staff.example"}


@pytest.fixture
def browser(admin, signed_in):
    return signed_in(admin)


def test_secrets_are_encrypted_and_never_shown_again(browser):
    browser.post(
        "/admin/site/channels/", {"form": "channel", "label": "Team", "url": "json://127.0.0.1/hush"}
    )
    browser.post("/admin/site/channels/", MAIL | {"smtp_password": "hush"})
    assert (Channel.objects.get().url, Site.get().smtp_password) == ("json://127.0.0.1/hush", "hush")
    with connection.cursor() as cursor:
        cursor.execute("SELECT url, smtp_password FROM triage_channel, triage_site")
        assert "hush" not in str(cursor.fetchall()) + browser.get("/admin/site/channels/").text


def test_the_stored_mail_password_stays_only_with_its_server(browser):
    browser.post("/admin/site/channels/", MAIL | {"smtp_password": "hush"})
    browser.post("/admin/site/channels/", MAIL | {"smtp_port": 2525})
    assert Site.get().smtp_password == "hush"
    browser.post("/admin/site/channels/", MAIL | {"smtp_host": "other.example"})
    assert Site.get().smtp_password == ""


def test_an_unknown_channel_address_is_refused(browser):
    reply = browser.post(
        "/admin/site/channels/", {"form": "channel", "label": "Team", "url": "pigeon://loft"}
    )
    assert "does not know" in reply.text


def test_rota_and_setting_changes_are_audited(browser, clinician):
    shift = {"user": clinician.pk, "step": 1, "weekdays": [0, 1], "starts": "22:00", "ends": "06:00"}
    browser.post("/admin/site/rota/", shift | {"time_zone": "Europe/London"})
    browser.post(f"/admin/site/rota/{Shift.objects.first().pk}/remove/")
    values = browser.get("/admin/site/settings/").context["form"].initial
    browser.post("/admin/site/settings/", values | {"severe_minutes": 10})
    assert (Shift.objects.count(), AuditEntry.objects.filter(event=Event.ROTA_CHANGED).count()) == (1, 2)
    changed = AuditEntry.objects.get(event=Event.SETTINGS_CHANGED).details
    assert changed == {"fields": ["severe_minutes"], "severe_minutes": 10}


def test_opening_a_page_s_link_does_not_acknowledge_it(browser, clinician, signed_in):
    link = browser.post("/admin/site/channels/", {"form": "test", "to": clinician.pk})["Location"]
    signed_in(clinician).get(link)
    assert Alert.objects.get().acknowledged_by is None
    signed_in(clinician).post(link)
    assert Alert.objects.get().acknowledged_by == clinician


@pytest.mark.parametrize("demo", [True, False])
def test_a_database_is_the_demo_s_or_a_real_one_for_good(db, demo):
    site.fix_mode(demo=demo)
    with pytest.raises(Refused):
        site.fix_mode(demo=not demo)


def test_the_demo_refuses_a_database_that_already_has_a_forum(forum):
    with pytest.raises(Refused, match="real data"):
        site.fix_mode(demo=True)
