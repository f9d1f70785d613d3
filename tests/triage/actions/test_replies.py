import json
from uuid import uuid4

import pytest

from tests.factories import decide, post, score_all, screen
from tests.forums.fixtures import everything_stored, send_replies
from tests.forums.loopback import DROP, DROP_AFTER, OUTAGE
from triage.actions import claims, clinic, consent, decisions, replies, reply_sending
from triage.connectors.discourse.api import Api
from triage.errors import CaseChanged, Refused
from triage.models import AuditEntry, Case, Event, Member, Outcome, State, Via, Why
from triage.models.replies import Progress, Reply
from triage.selectors.replies import replies_to


@pytest.fixture
def case(discourse):
    discourse.announce("post_created", discourse.write(discourse.member(), "SEVERE"))
    score_all()
    return Case.objects.get()


@pytest.fixture
def write(moderator):
    def write(case, user=moderator, **fields):
        fields = {"key": uuid4(), "title": "Checking in", "text": "How are you tonight?", **fields}
        return replies.send_reply(case=case, user=user, **fields)

    return write


def progress():
    send_replies()
    return Reply.objects.get().progress


def test_a_reply_goes_as_one_private_message_however_often_send_is_pressed(discourse, case, write, moderator):
    key = write(case).key
    write(case, key=key)
    assert progress() == Progress.SENT
    write(case, key=key)
    send_replies()
    assert discourse.messages == [
        {
            "archetype": "private_message",
            "target_recipients": "ash",
            "title": "Checking in",
            "raw": "How are you tonight?",
            "external_id": f"lantern-{key}",
        }
    ]
    events = AuditEntry.objects.filter(event__startswith="reply", actor_id=moderator.pk, case_id=case.pk)
    assert sorted(events.values_list("event", flat=True)) == [Event.REPLY_REQUESTED, Event.REPLY_SENT]


def test_a_reply_follows_the_member_and_not_a_name_that_someone_else_has_taken(discourse, case, write):
    discourse.users[int(case.member.external_id)]["username"] = "rowan"
    discourse.user("ash", joins=False)
    write(case)
    send_replies()
    assert discourse.messages[0]["target_recipients"] == "rowan"


@pytest.mark.parametrize("text", ["Call {crisis_lines}", "Hello { member }", "Call {crisis line}", ""])
def test_an_empty_reply_or_one_with_a_blank_is_refused(case, write, text):
    with pytest.raises(Refused):
        write(case, text=text)


def test_nobody_writes_on_a_case_that_a_colleague_holds(case, write, moderator, colleague, clinician):
    claims.claim_case(case=case, user=colleague)
    with pytest.raises(Refused, match="cole is working"):
        write(case)
    decide(case, colleague, Outcome.ESCALATE, note="Worried")
    clinic.take_case(case=case, user=clinician)
    with pytest.raises(Refused, match="cleo is working"):
        write(case)
    assert write(case, clinician).by == clinician


def test_writing_claims_the_case(case, write, moderator):
    write(case)
    assert Case.objects.get().claimant == moderator


def test_nothing_goes_to_a_member_who_has_withdrawn_even_if_send_was_pressed(
    discourse, case, write, clinician
):
    write(case)
    consent.withdraw(forum=case.forum, member_id=case.member.external_id, via=Via.MEMBER)
    assert progress() == Progress.FAILED
    with pytest.raises(Refused, match="withdrawn"):
        write(case, clinician)
    assert discourse.messages == []


def test_nothing_goes_to_a_member_whose_leaving_lantern_had_not_heard_of(discourse, case, write):
    discourse.joined.clear()
    write(case)
    assert (progress(), discourse.messages) == (Progress.FAILED, [])


def test_the_member_can_download_replies_and_erasure_takes_them_and_drafts(case, write, moderator):
    write(case)
    send_replies()
    replies.keep_draft(case=case, user=moderator, key=uuid4(), title="", text="half a thought")
    assert [(each["text"], each["progress"]) for each in replies_to(case.member)] == [
        ("How are you tonight?", "sent")
    ]
    decide(case, moderator, Outcome.RESPONDED)
    consent.withdraw(forum=case.forum, member_id=case.member.external_id, via=Via.MEMBER)
    assert not Member.objects.exists()
    assert not any(words in everything_stored() for words in ("tonight", "half a thought"))


@pytest.mark.parametrize("lookup_works", [True, False])
def test_a_message_whose_answer_was_lost_is_found_and_not_sent_again(
    discourse, case, write, wait, lookup_works
):
    discourse.fail(DROP_AFTER, method="POST")
    if not lookup_works:
        discourse.fail(OUTAGE, "/t/external_id", times=1)
    write(case)
    send_replies()
    wait(seconds=15)
    assert (progress(), len(discourse.messages)) == (Progress.SENT, 1)


def test_after_a_time_out_nobody_can_send_until_lantern_has_looked(discourse, case, write, wait, moderator):
    discourse.fail(DROP, method="POST", times=1)
    reply = write(case)
    assert progress() == Progress.UNSURE
    with pytest.raises(Refused, match="on its way"):
        write(case)
    replies.send_again(case=case, user=moderator, reply=reply)
    wait(seconds=80)
    assert (progress(), discourse.messages) == (Progress.FAILED, [])
    wait(minutes=5)
    assert progress() == Progress.FAILED
    for _ in range(2):
        replies.send_again(case=case, user=moderator, reply=reply)
    assert (progress(), len(discourse.messages)) == (Progress.SENT, 1)


def test_a_worker_that_dies_after_sending_causes_no_second_message(discourse, case, write, wait, monkeypatch):
    send = Api.send_message

    def send_and_die(*args, **kwargs):
        send(*args, **kwargs)
        raise SystemExit

    monkeypatch.setattr(Api, "send_message", send_and_die)
    write(case)
    with pytest.raises(SystemExit):
        send_replies()
    wait(minutes=2)
    assert (progress(), len(discourse.messages)) == (Progress.SENT, 1)


def test_a_worker_that_dies_before_sending_loses_nothing(discourse, case, write, wait):
    write(case)
    reply_sending.lease_replies(1)
    wait(minutes=2)
    assert (progress(), len(discourse.messages)) == (Progress.SENT, 1)


@pytest.mark.parametrize(("seconds", "outcome"), [(30, Progress.SENT), (600, Progress.FAILED)])
def test_a_short_rate_limit_is_waited_out_and_a_long_one_fails(
    discourse, case, write, wait, seconds, outcome
):
    discourse.fail((429, "Slow down", {"Retry-After": seconds}), method="POST", times=1)
    write(case)
    send_replies()
    wait(seconds=31)
    assert progress() == outcome


def test_a_failure_must_be_seen_before_the_case_closes(discourse, case, write, moderator):
    discourse.fail((422, {"errors": ["Body is too short"]}), method="POST")
    seen = screen(case, moderator)
    write(case)
    send_replies()
    assert Reply.objects.get().problem == "Discourse refused it: Body is too short"
    with pytest.raises(CaseChanged):
        decisions.decide(case=case, user=moderator, outcome=Outcome.RESPONDED, screen=seen)


def test_a_failure_after_the_case_was_closed_puts_it_back_as_urgent_as_it_was(
    discourse, case, write, moderator
):
    discourse.fail(OUTAGE, "/admin/")
    reply = write(case)
    decide(case, moderator, Outcome.RESPONDED)
    send_replies()
    back = Case.objects.queued().get()
    assert (back.band, back.lead_id) == (1, case.lead_id)
    assert back.concerns.filter(why=Why.REPLY_FAILED).exists()
    discourse.recover()
    replies.send_again(case=back, user=moderator, reply=reply)
    assert progress() == Progress.SENT


def test_a_reply_that_stays_unconfirmed_comes_before_a_person_and_is_never_doubled(
    discourse, case, write, wait, moderator
):
    discourse.fail(DROP_AFTER, method="POST")
    discourse.fail(OUTAGE, "/t/external_id")
    reply = write(case)
    decide(case, moderator, Outcome.RESPONDED)
    send_replies()
    wait(minutes=3)
    assert progress() == Progress.UNSURE
    back = Case.objects.get(state=State.QUEUED)
    wait(minutes=15)
    assert progress() == Progress.UNKNOWN
    assert back.concerns.filter(why=Why.REPLY_FAILED).count() == 1
    discourse.recover()
    replies.send_again(case=back, user=moderator, reply=reply)
    assert (progress(), len(discourse.messages)) == (Progress.SENT, 1)


def test_another_forum_gets_a_signed_webhook_with_a_key(forum, receiver, write):
    reply = write(post(forum, "LOW"))
    assert progress() == Progress.SENT
    message = receiver.messages[str(reply.key)]
    assert message.keys() == {"event", "key", "at", "member", "title", "text"}
    assert (message["member"], message["text"]) == ("ash", "How are you tonight?")


def test_a_webhook_whose_answer_was_lost_is_asked_about_by_its_key(forum, receiver, write):
    receiver.fail(DROP_AFTER, times=1)
    key = str(write(post(forum, "LOW")).key)
    assert progress() == Progress.SENT
    sent = [json.loads(request.body) for request in receiver.requests]
    assert [(each["event"], each["key"]) for each in sent] == [("reply.send", key), ("reply.check", key)]


def test_a_web_page_that_answers_200_is_not_taken_for_delivery(forum, receiver, write):
    receiver.fail((200, "<h1>Welcome</h1>"))
    write(post(forum, "LOW"))
    assert progress() == Progress.UNSURE


def test_a_receivers_reason_for_refusing_is_shown(forum, receiver, write):
    receiver.fail((422, {"error": "Messages are\0 turned off"}))
    write(post(forum, "LOW"))
    assert progress() == Progress.FAILED
    assert Reply.objects.get().problem == "The forum refused it: Messages are turned off"


def test_a_forum_that_is_not_set_up_takes_no_replies(forum, write):
    with pytest.raises(Refused, match="not set up"):
        write(post(forum, "LOW"))


def test_a_reply_that_waited_out_a_long_stop_is_left_to_a_person(forum, receiver, write, wait):
    write(post(forum, "LOW"))
    wait(hours=5)
    assert (progress(), receiver.requests) == (Progress.FAILED, [])
