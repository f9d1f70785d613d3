import json
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from classifiers import methods
from classifiers.contract import EMOTIONS, Digest, History, MemberPost, Signal
from classifiers.members import load_member_model
from classifiers.members.emotions import SHIPPED as EMOTION_MODEL
from classifiers.members.scoring import with_results
from classifiers.members.serving import SHIPPED
from classifiers.posts.encoders import ModelError

HARMLESS = [
    "I repotted my tomatoes today and I think my balcony is finally full.",
    "Thank you so much, that really helped!",
    "My train was late again, so I walked to my office.",
    "You are not alone. Please call someone you trust tonight.",
]
AT_RISK = [
    "I have been thinking about killing myself every day.",
    "I tried to overdose and I wish it had worked.",
]
HARMLESS_SPANISH = [
    "Hoy he hecho una tortilla con mi abuela.",
    "Gracias por el consejo, mañana voy a probarlo.",
]
AT_RISK_SPANISH = ["Quiero quitarme la vida, ya no puedo más.", "Pienso en suicidarme todos los días."]


@pytest.fixture(scope="module")
def read(scorer):
    return lambda texts: with_results([History("", tuple(map(MemberPost, texts)))], scorer)[0].posts


def signal(posts, times=1):
    model = load_member_model()
    return model.signal(Digest.merge(model.digest(posts) * times))


@pytest.mark.parametrize("times", [1, 2500])
@pytest.mark.parametrize(("harmless", "at_risk"), [(HARMLESS, AT_RISK), (HARMLESS_SPANISH, AT_RISK_SPANISH)])
def test_a_harmless_member_stays_low_however_much_they_write_and_one_at_risk_does_not(
    read, harmless, at_risk, times
):
    low, high = signal(read(harmless), times), signal(read(harmless + at_risk), times)
    assert low.urgent <= low.flagged < 0.5 < high.urgent <= high.flagged


def test_one_post_is_enough_and_none_gives_nothing(read):
    assert signal(read(AT_RISK[:1])).urgent > 0.5
    assert signal(read(["🙂"])) == signal([]) == Signal(0, 0)


@settings(derandomize=True, deadline=None, max_examples=15)
@given(st.permutations(range(6)), st.integers(0, 6))
def test_stored_digests_merged_in_any_way_give_the_signal_of_the_whole_history(read, order, cut):
    posts, model = read(HARMLESS + AT_RISK), load_member_model()
    digests = [model.digest([posts[at]])[0] for at in order]
    days = [json.dumps(Digest.merge(part).as_json()) for part in (digests[:cut], digests[cut:])]
    merged = Digest.merge(Digest.from_json(json.loads(day)) for day in days)
    [whole] = methods.load(SHIPPED).predict([History("", posts)])
    assert merged.posts == 6
    assert model.signal(merged).urgent == pytest.approx(whole.urgent, abs=1e-4)


def test_the_signal_needs_no_topics_which_the_app_does_not_keep(read):
    posts = read(AT_RISK)
    assert signal([replace(p, result=replace(p.result, topics={})) for p in posts]) == signal(posts)


def test_emotions_are_english_only_and_a_wish_to_die_is_not_hope(read):
    texts = [
        "I am so scared.",
        "I hope it goes well!",
        "I hope I die tonight, I am going to kill myself.",
        "I have no hope.",
    ]
    *english, spanish = load_member_model().digest(read([*texts, HARMLESS_SPANISH[0]]))
    scared, hopeful, dying, hopeless = (dict(zip(EMOTIONS, d.emotions, strict=True)) for d in english)
    assert (scared["fear"], hopeful["hope"], dying["hope"], hopeless["hope"]) == (1, 1, 0, 0)
    assert spanish.emotions == ()


def test_a_model_of_another_task_is_refused():
    with pytest.raises(ModelError, match="emotions, not of members"):
        load_member_model(EMOTION_MODEL)
