import pytest
from django.utils import timezone

from tests.factories import decide, post, screen
from triage.actions import clinic, decisions
from triage.models import Care, Case, Outcome, Revision
from triage.models.reviews import Finding, Review
from triage.selectors.judgements import judgements


def given():
    """Each judged post's level, by its text. A question mark means that it is not certain."""
    texts = dict(Revision.objects.values_list("pk", "text"))
    return {texts[j.revision_id]: j.level + "?" * (not j.certain) for j in judgements(Case.objects.all())}


@pytest.mark.parametrize(
    ("texts", "outcome", "corrected", "expected"),
    [
        (["SEVERE"], "responded", "", ["severe"]),
        (["SEVERE"], "no_action", "", ["severe?"]),
        (["SEVERE"], "no_action", "low", ["low"]),
        (["SEVERE"], "pass", "", [None]),
        (["LOW"], "pass", "severe", ["severe"]),
        (["LOW"], "escalate", "", ["moderate?"]),
        (["OTHER"], "escalate", "", ["none?"]),
        (["OTHER"], "escalate", "severe", ["severe?"]),
        (["FOREIGN"], "responded", "", [None]),
        (["FOREIGN"], "responded", "moderate", ["moderate"]),
        (["LOW", "SEVERE", "hello"], "responded", "", ["low?", "severe", None]),
        (["SEVERE a", "SEVERE b"], "responded", "", ["severe?", "severe?"]),
        (["LOW", "SEVERE"], "responded", "moderate", ["low?", "moderate"]),
        (["LOW", "SEVERE"], "responded", "low", ["low?", "low?"]),
        (["LOW", "SEVERE"], "responded", "none", ["none", "none"]),
        (["DISTRESS", "LOW"], "responded", "severe", ["none?", "severe?"]),
        (["LOW", "hello"], "responded", "severe", ["severe?", None]),
    ],
)
def test_a_case_s_level_is_that_of_its_most_urgent_post(
    forum, moderator, texts, outcome, corrected, expected
):
    case = [post(forum, text) for text in texts][-1]
    decide(case, moderator, Outcome(outcome), corrected_level=corrected, note="why")
    assert [given().get(text) for text in texts] == expected


def test_a_named_post_has_the_level_but_no_weight_if_it_was_only_shown_beside_the_case(forum, moderator):
    post(forum, "LOW")
    case, named = post(forum, "goodbye"), Revision.objects.get(text="goodbye")
    decide(case, moderator, Outcome.RESPONDED, corrected_level="severe", corrected_revision=named.pk)
    assert given() == {"LOW": "low?", "goodbye": "severe"}
    assert [(j.weight, j.corrected) for j in judgements(Case.objects.all())] == [(1, False), (0, True)]


def test_a_reopened_decision_says_nothing_and_the_next_one_counts(forum, moderator):
    case = post(forum, "SEVERE")
    decisions.reopen(
        decision=decide(case, moderator, Outcome.RESPONDED, corrected_level="none"), user=moderator
    )
    assert given() == {}
    decide(case, moderator, Outcome.RESPONDED)
    assert given() == {"SEVERE": "severe"}


def test_a_colleague_who_leaves_the_level_confirms_the_one_on_screen(forum, moderator, colleague):
    for text, level in (("LOW", "severe"), ("SEVERE", "none")):
        case = post(forum, text, member=text)
        decide(case, moderator, Outcome.PASS, corrected_level=level)
        decide(case, colleague, Outcome.RESPONDED)
    assert given() == {"LOW": "severe", "SEVERE": "severe"}


def test_a_decision_says_nothing_of_posts_settled_before_it_or_sent_after_it(forum, moderator):
    case = post(forum, "MODERATE")
    decide(case, moderator, Outcome.WATCH, watch_until=timezone.now() + decisions.LONGEST_WATCH / 2)
    decide(post(forum, "LOW"), moderator, Outcome.PASS, corrected_level="none")
    post(forum, "SEVERE")
    assert given() == {"MODERATE": "moderate", "LOW": "none"}


def test_a_clinician_s_assessment_of_the_person_does_not_relabel_the_post(forum, moderator, clinician):
    case = decide(post(forum, "SEVERE"), moderator, Outcome.ESCALATE, note="why").case
    clinic.take_case(case=case, user=clinician)
    clinic.record_care(case=case, user=clinician, kind=Care.ASSESSMENT, level="low")
    clinic.conclude(
        case=case, user=clinician, outcome=Outcome.CLOSED, screen=screen(case, clinician), note="Safe"
    )
    assert given() == {"SEVERE": "severe"}


def test_a_disputed_decision_is_not_certain(forum, moderator, admin):
    decision = decide(post(forum, "SEVERE"), moderator, Outcome.RESPONDED, corrected_level="none")
    Review.objects.create(decision=decision, by=admin, finding=Finding.DISPUTED)
    assert given() == {"SEVERE": "none?"}
