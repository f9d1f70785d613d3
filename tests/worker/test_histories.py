from classifiers import methods
from classifiers.contract import History, MemberPost
from classifiers.members import load_member_model
from classifiers.methods.data import Data
from classifiers.methods.tasks import Example, MemberLabel
from tests.factories import grant, real_scorer, score_all, send
from triage.models import Member
from triage.models.histories import Digested, Sweep
from triage.selectors.histories import past
from worker import histories

GRAVE = [
    "I want to kill myself and I have been thinking about how.",
    "I can't stop thinking about suicide. I am so sad and I cry every night.",
    "I wish I were dead. I don't want to be alive any more.",
    "Tonight I am going to end my life.",
]
CALM = ["Lovely walk today.", "Thanks for the recipe!", "Welcome to the forum.", "Our tomatoes are ripe."]


def write_both(forum):
    for member, texts in {"grave": GRAVE, "calm": CALM}.items():
        grant(forum, member)
        for text in texts:
            send(forum, text, member)
    score_all(real_scorer())


def work():
    while not Sweep.objects.filter(before=0).exists():
        histories.update_histories()
    return [past([member]) for member in Member.objects.order_by("pk")]


def test_the_shipped_models_tell_a_grave_history_from_a_calm_one(forum):
    write_both(forum)
    grave, calm = work()
    assert [each.windows[0].reads_as for each in (grave, calm)] == ["urgent", "neither"]
    assert "emotion sadness" in grave.timeline.counts


def test_a_setting_names_another_member_model(forum, tmp_path, monkeypatch):
    examples = [
        Example(History(text, (MemberPost(text),)), MemberLabel(flagged=text in GRAVE, urgent=text in GRAVE))
        for text in (GRAVE + CALM) * 3
    ]
    model = methods.create("tfidf")
    model.train(examples, Data(tmp_path))
    model.save(tmp_path / "model")
    monkeypatch.setenv(histories.MEMBER_MODEL, str(tmp_path / "model"))
    write_both(forum)
    grave, calm = work()
    assert grave.windows[0].urgent > calm.windows[0].urgent
    assert Sweep.objects.get().model == load_member_model(tmp_path / "model").name != load_member_model().name


def test_the_worker_gives_way_while_a_live_post_waits_for_its_score(forum, wait):
    write_both(forum)
    send(forum, "Not scored yet.", "calm")
    wait(seconds=2)
    histories.update_histories()
    assert Digested.objects.count() == 1
