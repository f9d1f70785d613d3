import json

import pytest

from tests.factories import decide, grant, post, send
from triage.actions import consent, intake, retention
from triage.models import AuditEntry, Case, Event, Outcome, Revision, Score, Via
from triage.models.corrections import Correction
from triage.selectors.judgements import judgements
from triage.selectors.queue import Filters, queue

TEXT = "LOW 😭\r\nI lost my job, and the rent is due. The rent!"


class Dialog:
    def __init__(self, client, case):
        self.client, self.revision = client, Revision.objects.filter(post__member=case.member).latest("pk")
        self.url = f"/cases/{case.pk}/stressors/{self.revision.pk}/"

    def send(self, **fields):
        return self.client.post(self.url, fields).content.decode()

    def change(self, **fields):
        span = self.revision.scores.get().stressors[0]
        return self.send(**{**span, "was": span["category"], **fields})

    @property
    def stressors(self):
        self.revision.refresh_from_db()
        spans = Correction.objects.get(revision=self.revision).stressors
        return [(getattr(self.revision, s["field"])[s["start"] : s["end"]], s["category"]) for s in spans]


@pytest.fixture
def case(forum):
    return post(forum, TEXT, title="My divorce", id="p")


@pytest.fixture
def dialog(case, moderator, signed_in):
    return Dialog(signed_in(moderator), case)


def test_marked_words_join_the_model_s_in_highlights_filters_and_training(case, dialog, moderator):
    dialog.send(words="divorce", category="partner")
    start = TEXT.replace("\r\n", "\n").rindex("rent")
    dialog.send(words="rent", category="money", field="text", start=start, end=start + 4)
    assert dialog.stressors == [("divorce", "partner"), ("lost my job", "work"), ("rent", "money")]
    page = dialog.client.get(f"/cases/{case.pk}/").content.decode()
    assert page.count('The <mark class="stressor">rent</mark>') > 1, "in the case and in the profile"
    assert list(queue(moderator, Filters(stressor="money"))) == [case]
    assert Score.objects.get().stressor_categories == ["work"]
    decide(case, moderator, Outcome.RESPONDED)
    assert len(next(judgements(Case.objects.all())).stressors) == 3


@pytest.mark.parametrize(
    ("fields", "left"), [({"category": "money"}, [("lost my job", "money")]), ({"remove": "1"}, [])]
)
def test_a_stressor_is_recategorised_or_removed_once(forum, dialog, moderator, fields, left):
    dialog.change(**fields)
    assert "has just changed" in dialog.change(category="loss")
    assert dialog.stressors == left
    assert post(forum, "LOW again").stressors == [category for _, category in left]


def test_marking_replaces_what_it_overlaps_and_is_audited_without_words(dialog, moderator):
    dialog.send(words="my job, and the rent", category="money")
    assert dialog.stressors == [("my job, and the rent", "money")]
    entry = AuditEntry.objects.get(event=Event.STRESSORS_CORRECTED, actor_id=moderator.pk)
    assert entry.details == {"revision": dialog.revision.pk, "added": ["money"], "removed": ["work"]}
    assert "rent" not in json.dumps(list(AuditEntry.objects.values_list("details")))
    assert AuditEntry.objects.filter(event=Event.CASE_READ).exists()


@pytest.mark.parametrize(
    ("fields", "problem"),
    [
        ({"words": "rent"}, "2 times"),
        ({"words": "<b>absent"}, "not in the post"),
        ({"words": "absent", "field": "text", "start": 0, "end": 10**30}, "not in the post"),
        ({"words": " "}, "required"),
        ({"words": "a" * 1001}, "shorter passage"),
        ({"words": "job", "category": "<b>"}, "valid choice"),
        ({"was": "work", "field": "digest", "start": 0, "end": 1}, "not saved"),
    ],
)
def test_bad_input_is_refused_with_its_reason(dialog, fields, problem):
    page = dialog.send(**{"category": "money", **fields})
    assert problem in page
    assert "<b>" not in page
    assert not Correction.objects.exists()


def test_corrections_keep_out_of_quotes_and_move_when_one_is_removed(forum, moderator, signed_in):
    grant(forum, "bo")
    dialog = Dialog(
        signed_in(moderator), post(forum, '[quote="bo"]😭 my debts, my exams[/quote] LOW my debts')
    )
    assert "in a quote" in dialog.send(words="exams", category="school")
    dialog.send(words="my debts", category="money")
    consent.withdraw(forum=forum, member_id="bo", via=Via.FORUM)
    assert dialog.stressors == [("my debts", "money")]
    assert dialog.revision.text == "[…] LOW my debts"


def test_a_post_that_the_model_cannot_read_can_be_corrected_but_not_one_that_it_has_yet_to(
    forum, clinician, signed_in
):
    case = post(forum, "FOREIGN długi")
    dialog = Dialog(signed_in(clinician), case)
    assert '<mark class="stressor">długi' in dialog.send(words="DŁUGI", category="money")
    assert Case.objects.get().stressors == ["money"]
    send(forum, "debts")
    assert "has not read" in Dialog(dialog.client, case).send(words="debts", category="money")


def test_a_case_gives_no_way_to_another_member_s_post(forum, case, dialog, outsider, signed_in):
    other = post(forum, "LOW secret", member="bo")
    page = dialog.client.post(
        f"/cases/{case.pk}/stressors/{other.lead_id}/", {"words": "LOW", "category": "work"}
    )
    assert b"secret" not in page.content
    assert signed_in(outsider).get(dialog.url).status_code == 404
    assert not Correction.objects.exists()


@pytest.mark.parametrize("how", ["deletion", "retention", "withdrawal"])
def test_a_correction_goes_with_its_post(forum, case, dialog, moderator, wait, how):
    dialog.send(words="divorce", category="partner")
    assert Correction.objects.exists()
    decide(case, moderator, Outcome.RESPONDED)
    if how == "deletion":
        intake.delete_post(forum=forum, post_id="p")
        assert "has been erased" in dialog.send(words="divorce", category="loss")
    elif how == "retention":
        wait(days=400)
        retention.apply_retention()
    else:
        consent.withdraw(forum=forum, member_id="ash", via=Via.FORUM)
    assert not Correction.objects.exists()
