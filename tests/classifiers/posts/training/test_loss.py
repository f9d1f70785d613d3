import torch

from classifiers.contract import Level
from classifiers.posts import channels
from classifiers.posts.training.examples import Example, from_assessed
from classifiers.posts.training.loss import post_losses
from classifiers.posts.windows import Splitter


def test_each_sentence_is_drawn_towards_its_own_level(tiny_encoder):
    example = Example("It rained. I want to die. So it goes.", cues=((11, 25, "low"),))
    [tokens] = Splitter(tiny_encoder.file("tokenizer.json")).split([example.text])
    rows = torch.zeros(len(tokens.ids) + 2, channels.COUNT, requires_grad=True)
    dict(post_losses(example, tokens, [rows]))["sentences"].backward()
    favoured = rows.grad[1:-1, channels.LEVEL].argmin(1).tolist()
    assert favoured == [Level.LOW.rank if 11 <= start < 25 else Level.NONE.rank for start in tokens.starts]


def test_assessors_outweigh_the_model_where_the_two_differ():
    labels = {"level": "severe", "about": "self", "distress": True, "evidence": None, "stressors": []}
    low, moderate, severe = from_assessed({"text": "", "level": "low"}, labels).at_least
    assert low == 1
    assert 0 < moderate == severe < 0.5
