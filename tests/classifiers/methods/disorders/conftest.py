import json
from itertools import product

import pytest

from classifiers.methods.data import Data
from classifiers.posts.encoders import FOLDER_VARIABLE

CUES = {"adhd": "adhd", "ptsd": "ptsd", "none": "gardening"}
TITLES = ("a word on {}", "{} again", "more on {} today", "my {}")
TEXTS = ("it is about {} today", "{} is on my mind", "a big word on {}", "my {} again")


@pytest.fixture(scope="package")
def forum(tmp_path_factory):
    """Invented posts whose class shows in one word, in the title and in the text."""
    rows = [
        {"title": title.format(cue), "text": text.format(cue), "topic": topic}
        | {"split": "dev" if title == TITLES[0] else "train"}
        for (topic, cue), title, text in product(CUES.items(), TITLES, TEXTS)
    ]
    path = tmp_path_factory.mktemp("forum") / "topics.jsonl"
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return Data(path)


@pytest.fixture(scope="package")
def tiny_transformers(tmp_path_factory):
    """A folder in which a very small, untrained RoBERTa and BERT stand in for the pretrained ones."""
    import torch
    import transformers
    from tokenizers import Tokenizer, models, pre_tokenizers, processors

    from classifiers.methods.disorders.networks import PRETRAINED

    root, special = tmp_path_factory.mktemp("transformers"), ["<s>", "<pad>", "</s>", "<unk>"]
    words = dict.fromkeys([*special, *" ".join([*CUES.values(), *TITLES, *TEXTS]).split()])
    sizes = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 32}
    for name, processor, segments in (
        ("roberta", processors.RobertaProcessing, 1),
        ("bert", processors.BertProcessing, 2),
    ):
        torch.manual_seed(0)
        config = transformers.AutoConfig.for_model(
            name, vocab_size=len(words), pad_token_id=1, type_vocab_size=segments, **sizes
        )
        transformers.AutoModel.from_config(config).save_pretrained(folder := root / PRETRAINED[name].name)
        tokenizer = Tokenizer(models.WordLevel({word: at for at, word in enumerate(words)}, "<unk>"))
        tokenizer.add_special_tokens(special)
        tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
        tokenizer.post_processor = processor(("</s>", 2), ("<s>", 0))
        tokenizer.save(str(folder / "tokenizer.json"))
    return root


@pytest.fixture(scope="package")
def train(forum, tiny_transformers):
    from classifiers import methods

    def train(variant, **options):
        quick = {"epochs": 8, "batch": 8, "rate": 0.005, "frozen_layers": 1}
        model = methods.create(f"disorder:{variant}", **quick | options)
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv(FOLDER_VARIABLE, str(tiny_transformers))
            model.train(forum.examples(model.task, split="train"), forum)
        return model

    return train


@pytest.fixture(scope="package")
def trained(train, tmp_path_factory):
    """The folder of a trained classifier."""
    folder = tmp_path_factory.mktemp("disorder")
    train("roberta-pair").save(folder)
    return folder


@pytest.fixture
def wordnet(tmp_path):
    senses = {
        "noun": "00000001 09 n 02 mind 0 Train_of_thought 0 000 | invented",
        "verb": "00000002 29 v 01 wander 0 000 | invented",
        "adj": "00000003 00 a 02 big 0 large(p) 1 001 ! 00000009 a 0101 | invented",
        "adv": "00000004 02 r 0a " + " ".join(f"w{n} 0" for n in range(10)) + " 000 | invented",
    }
    for part, line in senses.items():
        (tmp_path / f"data.{part}").write_text(f"  1 The licence comes first.\n{line}\n")
    return tmp_path
