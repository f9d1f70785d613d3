from datetime import time, timedelta

import pytest
from django.db import connection
from django.utils import timezone

from tests import receivers
from tests.factories import decide, grant, make_user, post, run_timers, screen, send
from triage import jobs
from triage.actions import claims, clinic, deadlines, deliveries, site
from triage.errors import Refused
from triage.models import Alert, Care, Case, Cause, Delivery, Escalation, Outcome, Role, State
from triage.selectors import alerts
from triage.selectors.clinic import clinic_list


@pytest.fixture
def mail(admin):
    with receivers.mail_server() as server:
        settings = {"smtp_host": "127.0.0.1", "smtp_security": "none", "smtp_sender": "lantern@staff.example"}
        site.change_settings(actor=admin, smtp_port=server.port, **settings)
        yield server


@pytest.fixture
def chat():
    with receivers.web_server() as server:
        yield server


@pytest.fixture
def second(forum):
    return make_user("sam", Role.CLINICIAN, forum)


@pytest.fixture
def on_call(admin):
    def add(user, step):
        always = {"weekdays": list(range(7)), "starts": time(0), "ends": time(0), "time_zone": "UTC"}
        site.add_shifts(actor=admin, user=user, step=step, **always)

    return add


def work():
    run_timers()
    for delivery in deliveries.lease_deliveries(100):
        deliveries.deliver(delivery)


@pytest.fixture
def paged(mail, wait):
    """Moves the clock on, runs the timers, and returns who got mail."""

    def after(**length):
        wait(**length)
        work()
        names = sorted(message["To"].split("@")[0] for message in mail.messages)
        mail.messages.clear()
        return names

    return after


@pytest.fixture
def escalate(forum, moderator):
    return lambda: decide(post(forum, "SEVERE words"), moderator, Outcome.ESCALATE, note="has a plan").case


def acknowledge(user):
    clinic.acknowledge(alert=Alert.objects.get(ended_at=None), user=user)


def test_a_page_climbs_the_rota_then_repeats_to_all_until_acknowledged(
    escalate, clinician, second, on_call, paged, other_forum
):
    make_user("stranger", Role.CLINICIAN, other_forum)
    on_call(clinician, 1)
    on_call(second, 2)
    escalate()
    assert paged() == ["cleo"]
    assert paged(minutes=4) == []
    assert paged(minutes=1) == ["sam"]
    assert paged(minutes=5) == paged(minutes=5) == ["ada", "cleo", "sam"]
    acknowledge(second)
    assert paged(minutes=10) == []
    assert Escalation.objects.get().clinician == second


def test_a_page_has_a_link_and_no_words_or_name(escalate, clinician, admin, mail, chat):
    site.add_channel(actor=admin, label="Team", user=None, url=f"json://{chat.address}/hook")
    escalate()
    work()
    sent = [chat.bodies[0], *(f"{message['Subject']} {message.get_content()}" for message in mail.messages)]
    assert len(sent) == 3
    for text in sent:
        assert f"/pages/{Alert.objects.get().pk}/" in text
        assert not any(secret in text for secret in ("ash", "words", "has a plan"))


@pytest.mark.parametrize("lacking", ["a shift", "an address", "the forum", "an active account"])
def test_a_step_with_nobody_to_reach_is_skipped_at_once(
    escalate, second, on_call, paged, forum, other_forum, lacking
):
    fields = {"an address": {"email": ""}, "an active account": {"is_active": False}}.get(lacking, {})
    first = make_user("fay", Role.CLINICIAN, other_forum if lacking == "the forum" else forum, **fields)
    if lacking != "a shift":
        on_call(first, 1)
    on_call(second, 2)
    escalate()
    assert paged() == ["sam"]


def test_a_failed_delivery_is_visible_moves_the_page_on_and_is_retried(
    escalate, forum, second, admin, on_call, paged, chat
):
    first = make_user("fay", Role.CLINICIAN, forum, email="")
    site.add_channel(actor=admin, label="Pager", user=first, url=f"json://{chat.address}/")
    on_call(first, 1)
    on_call(second, 2)
    chat.status = 500
    escalate()
    assert paged() == []
    assert alerts.failed_deliveries(admin).get().user == first
    assert paged(seconds=1) == ["sam"]
    chat.status = 200
    paged(seconds=10)
    assert len(chat.bodies) == 1
    assert not alerts.failed_deliveries(admin).exists()


def test_a_delivery_lost_with_its_worker_is_sent_again(escalate, clinician, on_call, paged):
    on_call(clinician, 1)
    escalate()
    deliveries.lease_deliveries(100)
    assert paged() == []
    assert paged(minutes=1) == ["cleo"]


def test_with_no_channel_a_page_shows_in_the_app_to_all_at_once(escalate, clinician, admin, moderator):
    escalate()
    assert [alerts.waiting_for(user).count() for user in (clinician, admin, moderator)] == [1, 1, 0]
    assert not Delivery.objects.exclude(route="app").exists()


def test_an_admin_s_acknowledgement_pages_again_unless_a_clinician_takes_the_case(
    escalate, clinician, admin, on_call, paged
):
    on_call(clinician, 1)
    escalate()
    paged()
    acknowledge(admin)
    assert paged(minutes=29) == []
    assert paged(minutes=2) == ["cleo"]


def test_a_taken_case_with_no_action_pages_its_clinician(escalate, clinician, paged):
    case = escalate()
    clinic.take_case(case=case, user=clinician)
    clinic.record_care(case=case, user=clinician, kind=Care.NOTE, text="a note is no action")
    assert paged(minutes=31) == ["cleo"]
    clinic.record_care(case=case, user=clinician, kind=Care.CONTACTED)
    assert paged(hours=2) == []


def test_overdue_cases_page_by_their_band(forum, moderator, clinician, admin, on_call, paged):
    on_call(clinician, 1)
    for member, text in enumerate(["SEVERE", "SEVERE", "MODERATE", "OTHER", "FOREIGN", "LOW", "DISTRESS"]):
        claims.claim_case(case=post(forum, f"{text} UNSURE", str(member)), user=moderator)

    def live():
        return sorted(Alert.objects.filter(ended_at=None).values_list("cause", flat=True))

    assert paged(minutes=14) == []
    assert paged(minutes=2) == ["cleo", "cleo"]
    paged(hours=25)
    assert live() == [Cause.SEVERE_OVERDUE, Cause.SEVERE_OVERDUE, Cause.URGENT_OVERDUE]
    assert [case.band for case in alerts.overdue_cases(admin)] == [1, 1, 2, 2, 2, 3]
    for case in Case.objects.filter(band__lte=2):
        decide(case, moderator, Outcome.RESPONDED)
    paged()
    assert live() == []


def test_a_stalled_scorer_pages_but_a_restart_does_not(forum, clinician, on_call, paged):
    on_call(clinician, 1)
    grant(forum)
    send(forum, "fine")
    pages = []
    for _ in range(7):
        jobs.worked(jobs.DEADLINES)
        pages.append(paged(seconds=20))
    assert pages[:5] == [[]] * 5
    assert ["cleo"] in pages
    assert Alert.objects.get().cause == Cause.SCORER_STALLED


def test_the_dead_man_address_is_pinged_only_while_the_timers_work(admin, chat, wait):
    site.change_settings(actor=admin, dead_man_url=f"http://{chat.address}/ping")
    for job in (jobs.DEADLINES, jobs.DELIVER, jobs.SEAL):
        jobs.worked(job)
    deadlines.ping_dead_man()
    wait(minutes=1)
    deadlines.ping_dead_man()
    assert len(chat.bodies) == 1


@pytest.fixture
def taken(escalate, clinician):
    case = escalate()
    clinic.take_case(case=case, user=clinician)
    clinic.record_care(case=case, user=clinician, kind=Care.CONTACTED)
    return case


def conclude(case, user, outcome, **fields):
    clinic.conclude(case=case, user=user, outcome=outcome, screen=screen(case, user), **fields)


def test_a_hand_over_pages_the_colleague_and_then_the_rest(taken, clinician, second, paged):
    clinic.hand_over(case=taken, user=clinician, to=second)
    assert paged() == ["sam"]
    assert [row.case for row in clinic_list(second).waiting] == [taken]
    assert paged(minutes=5) == ["ada", "cleo", "sam"]
    acknowledge(second)
    assert [row.case for row in clinic_list(second).mine] == [taken]


def test_a_follow_up_brings_the_case_back_to_its_clinician(taken, clinician, paged):
    conclude(taken, clinician, Outcome.FOLLOW_UP, follow_up=timezone.now() + timedelta(days=2))
    assert paged(days=1) == []
    assert paged(days=1, minutes=1) == ["cleo"]
    assert Case.objects.get().state == State.ESCALATED


def test_a_new_urgent_post_ends_a_follow_up_and_pages_the_clinician(taken, forum, clinician, paged):
    conclude(taken, clinician, Outcome.FOLLOW_UP, follow_up=timezone.now() + timedelta(days=2))
    assert post(forum, "MODERATE").state == State.ESCALATED
    assert paged() == ["cleo"]


def test_a_low_post_in_a_clinician_s_case_cannot_starve(taken, forum, paged):
    post(forum, "LOW")
    assert paged(hours=23) == []
    assert paged(hours=2) == ["cleo"]


def test_a_deactivated_clinician_s_cases_are_paged_out(taken, clinician, second, admin, paged):
    clinician.is_active = False
    clinician.save()
    claims.free_lost_work(user=clinician, actor=admin)
    assert paged() == ["ada", "sam"]


def test_only_the_holder_concludes_and_closing_with_no_action_takes_a_reason(escalate, clinician, second):
    case = escalate()
    clinic.take_case(case=case, user=clinician)
    with pytest.raises(Refused, match="Take the case"):
        conclude(case, second, Outcome.CLOSED, note="done")
    with pytest.raises(Refused, match="reason"):
        conclude(case, clinician, Outcome.CLOSED)
    conclude(case, clinician, Outcome.RETURNED, note="keep an eye")
    case.refresh_from_db()
    assert (case.state, case.why, case.overdue) == (State.QUEUED, "returned", False)


def test_a_low_post_leaves_a_follow_up_its_date(taken, forum, clinician, paged):
    conclude(taken, clinician, Outcome.FOLLOW_UP, follow_up=timezone.now() + timedelta(hours=2))
    post(forum, "LOW")
    assert paged(hours=2, minutes=1) == ["cleo"]


def test_a_channel_that_cannot_be_decrypted_shows_as_failed(escalate, admin):
    site.add_channel(actor=admin, label="Team", user=None, url="json://127.0.0.1/")
    with connection.cursor() as cursor:
        cursor.execute("UPDATE triage_channel SET url = 'damaged'")
    escalate()
    work()
    assert "InvalidToken" in alerts.failed_deliveries(admin).get().error
