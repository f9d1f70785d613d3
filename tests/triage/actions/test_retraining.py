import pytest

from tests.factories import decide, post
from tests.learning import FILES, allow, in_shadow, join, judged
from triage.actions import consent, intake, registry, retention, retraining
from triage.errors import Refused
from triage.models import AuditEntry, Event, Outcome, Revision, Via
from triage.models.corrections import Correction
from triage.models.registry import Bundle, BundleFile, Language, Lesson, Progress, Retraining, Standing
from triage.selectors import lessons
from triage.selectors.registry import a_live_model_is_outdated, is_outdated, training_of

WAYS_TO_GO = {
    "training withdrawn": lambda forum: allow(forum, allowed=False),
    "member erased": lambda forum: consent.withdraw(forum=forum, member_id="ash", via=Via.FORUM),
    "post deleted": lambda forum: intake.delete_post(forum=forum, post_id="ash"),
}


@pytest.fixture
def ash(forum, moderator, monkeypatch):
    """With one other member, just enough to learn from."""
    for name in ("FEWEST_POSTS", "FEWEST_MEMBERS", "FEWEST_CORRECTIONS"):
        monkeypatch.setattr(retraining, name, 1)
    judged(forum, moderator, "birch", "LOW", "moderate")
    return judged(forum, moderator, "ash", "LOW mine\n> someone else’s", "severe")


@pytest.fixture
def attempt(ash, admin):
    retraining.start(language=Language.EN, actor=admin)
    return retraining.begin_attempt()


@pytest.fixture
def bundle(attempt):
    retraining.read_lessons(attempt)
    return in_shadow(retraining.finish(attempt, FILES), tokens=[str(attempt.token)])


def test_too_few_corrections_are_refused_with_the_count(forum, moderator, admin):
    judged(forum, moderator, "ash", "LOW", "severe")
    judged(forum, moderator, "birch", "LOW")
    with pytest.raises(Refused, match="there are 2 posts by 2 members, with 1 corrections"):
        retraining.start(language=Language.EN, actor=admin)
    assert not Retraining.objects.exists()


def test_it_learns_only_decided_posts_of_willing_members_who_are_not_kept_out(ash, forum, moderator):
    judged(forum, moderator, "unwilling", "LOW", "severe", trains=False)
    judged(forum, moderator, "kept out", "LOW", "severe", kept_out=True)
    judged(forum, moderator, "long", "LOW " * 3000, "severe")
    join(forum, "undecided")
    post(forum, "LOW", "undecided")
    assert [teaching.level for teaching in lessons.teachings("en")] == ["moderate", "severe"]
    assert lessons.teachings("es") == []


def test_corrected_stressors_teach_without_a_decision(forum):
    join(forum, "ash")
    post(forum, "my exam")
    spans = [{"field": "text", "start": 3, "end": 7, "category": "school"}]
    Correction.objects.create(revision=Revision.objects.get(), stressors=spans)
    [teaching] = lessons.teachings("en")
    assert (teaching.level, teaching.stressors, teaching.corrected) == ("", spans, True)


def test_a_post_that_retention_will_soon_erase_is_left_out(ash, wait):
    wait(days=300)
    assert lessons.teachings("en") == []


def test_reading_is_recorded_and_audited_and_leaves_quotes_out(attempt, ash):
    posts = {teaching.member_id: each for teaching, each in retraining.read_lessons(attempt)}
    assert posts[ash.pk].text.strip() == "LOW mine"
    assert set(attempt.lessons.values_list("member", flat=True)) == posts.keys()
    audited = AuditEntry.objects.filter(event=Event.READ_FOR_TRAINING)
    assert set(audited.values_list("member_id", flat=True)) == posts.keys()


def test_only_one_runs_at_a_time(attempt, admin):
    with pytest.raises(Refused, match="already under way"):
        retraining.start(language=Language.EN, actor=admin)


def test_a_cancelled_run_stops_and_leaves_nothing(attempt, admin):
    retraining.read_lessons(attempt)
    retraining.cancel(retraining=attempt, actor=admin)
    with pytest.raises(retraining.Interrupted):
        retraining.finish(attempt, FILES)
    assert not Lesson.objects.exists()
    assert not Bundle.objects.exists()
    assert retraining.begin_attempt() is None


def test_a_dead_worker_s_run_is_taken_up_again_but_not_for_ever(attempt):
    assert retraining.begin_attempt().pk == attempt.pk
    with pytest.raises(retraining.Interrupted):
        retraining.finish(attempt, FILES)
    assert retraining.begin_attempt()
    assert retraining.begin_attempt() is None
    assert Retraining.objects.get().progress == Progress.FAILED


@pytest.mark.parametrize("way", WAYS_TO_GO)
def test_a_run_starts_again_without_a_post_that_goes_meanwhile(attempt, forum, way):
    retraining.read_lessons(attempt)
    WAYS_TO_GO[way](forum)
    with pytest.raises(retraining.Interrupted):
        retraining.finish(attempt, FILES)
    assert [each.text for _, each in retraining.read_lessons(retraining.begin_attempt())] == ["LOW"]


@pytest.mark.parametrize("way", WAYS_TO_GO)
def test_a_bundle_and_its_descendants_are_marked_when_a_post_goes(bundle, forum, way):
    descendant = in_shadow(tokens=[str(bundle.retraining.token)])
    stranger = in_shadow()
    assert not is_outdated(bundle)
    WAYS_TO_GO[way](forum)
    assert [is_outdated(each) for each in (bundle, descendant, stranger)] == [True, True, False]
    registry.discard_outdated()
    assert [file.pk for file in BundleFile.objects.all()] == [stranger.pk]


def test_retention_marks_a_bundle_too(bundle, wait):
    wait(days=366)
    retention.apply_retention()
    assert is_outdated(bundle)


def test_a_held_member_s_withdrawal_marks_a_bundle(bundle, forum, ash):
    post(forum, "SEVERE edit of the post that was learnt", id="ash")
    consent.withdraw(forum=forum, member_id="ash", via=Via.FORUM)
    assert ash.posts.exists()
    assert is_outdated(bundle)


def test_erasing_what_was_not_learnt_marks_nothing(bundle, forum, moderator):
    decide(post(forum, "LOW", id="later"), moderator, Outcome.NO_ACTION)
    intake.delete_post(forum=forum, post_id="later")
    assert not is_outdated(bundle)


def test_a_marked_live_model_keeps_serving_and_admins_and_the_member_are_told(
    bundle, forum, ash, admin, signed_in
):
    Bundle.objects.update(standing=Standing.LIVE, promoted_at=bundle.created_at)
    assert training_of(ash)["posts_learnt"] == 1
    allow(forum, allowed=False)
    registry.discard_outdated()
    assert a_live_model_is_outdated()
    assert training_of(ash)["awaits_retraining"]
    assert "The live model needs retraining" in signed_in(admin).get("/admin/").text
    with pytest.raises(Refused, match="cannot be exported"):
        registry.export(bundle=bundle)

    registry.roll_back(bundle=bundle, actor=admin)
    registry.discard_outdated()
    assert not BundleFile.objects.exists()
    assert not training_of(ash)["awaits_retraining"]
