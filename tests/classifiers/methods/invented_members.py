"""A tiny set of members that any method can learn, and what every member method must do with it."""

import json
from datetime import UTC, datetime, timedelta
from random import Random

import numpy as np

from classifiers import methods
from classifiers.contract import History, MemberPost
from classifiers.members.serving import ServedMembers
from classifiers.methods.tasks import Example, MemberLabel

WORDS = {
    "none": "garden coffee weekend movie dinner game walk dog happy music friends holiday",
    "low": "tired worried stress exams anxious sleep lonely sad work panic awful nervous",
    "severe": "suicide die pills overdose goodbye kill tonight hopeless burden pain end death",
}
LAST = datetime(2024, 6, 1, tzinfo=UTC)


def text(level, random):
    return " ".join(random.choices(WORDS[level].split(), k=12))


def members(count, seed=0):
    random, examples = Random(seed), []
    for number in range(count):
        level = list(WORDS)[number % 3]
        posts = [MemberPost(text(level, random), created_at=LAST - timedelta(days)) for days in (9, 4, 0)]
        label = MemberLabel(flagged=level != "none", urgent=level == "severe")
        examples.append(Example(History(str(number), tuple(posts[number % 2 :])), label))
    return examples


def write_rows(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))


def chances(model, histories):
    return np.array([(signal.flagged, signal.urgent) for signal in model.predict(histories)])


def assert_learnt_and_reloads(model, folder):
    """It is right about new members, and says the same from disk: in a batch, alone, and as a worker asks."""
    new = members(12, seed=1)
    histories = [
        *(example.item for example in new),
        History("silent", ()),
        History("?", (MemberPost("?", "", LAST),)),
    ]
    expected = chances(model, histories)
    truth = [(example.label.flagged, example.label.urgent) for example in new]
    assert ((expected[: len(new)] >= 0.5) == truth).mean() >= 0.9
    assert ((expected >= 0) & (expected <= 1)).all()
    model.save(folder)
    loaded = methods.load(folder)
    assert loaded.predict([]) == []
    np.testing.assert_allclose(chances(loaded, histories), expected, atol=1e-6)
    served = ServedMembers(folder).signal(None, histories[1])
    np.testing.assert_allclose((served.flagged, served.urgent), expected[1], atol=0.01)
