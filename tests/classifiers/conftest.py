import gzip
import json
import shutil
from itertools import cycle

import pytest

from classifiers.datasets import read_own
from classifiers.posts import load_scorer
from classifiers.posts.channels import FORUMS
from classifiers.posts.encoders import ENCODERS, FOLDER_VARIABLE, TEACHER


@pytest.fixture(scope="session")
def scorer():
    """The shipped bundles, on the CPU's fast path."""
    return load_scorer(device="cpu")


@pytest.fixture(scope="session")
def invented():
    return [row for row in read_own("written/en_*") if row["split"] == "train"][:120]


@pytest.fixture(scope="session")
def tiny_encoders(tmp_path_factory, invented):
    """A folder in which a real, untrained and tiny BERT is the English encoder and its teacher."""
    import torch
    from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors
    from transformers import BertConfig, BertModel

    root = tmp_path_factory.mktemp("encoders")
    folder = root / ENCODERS["en"].name
    splitter = pre_tokenizers.BertPreTokenizer()
    words = {word for row in invented for word, _ in splitter.pre_tokenize_str(row["text"].lower())}
    vocabulary = {word: index for index, word in enumerate(["[UNK]", "[CLS]", "[SEP]", *sorted(words)])}
    tokenizer = Tokenizer(models.WordPiece(vocabulary, unk_token="[UNK]"))
    tokenizer.normalizer, tokenizer.pre_tokenizer = normalizers.BertNormalizer(), splitter
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 2), ("[CLS]", 1))
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 64}
    BertModel(BertConfig(vocab_size=len(vocabulary), initializer_range=0.1, **sizes)).save_pretrained(folder)
    tokenizer.save(str(folder / "tokenizer.json"))
    shutil.copytree(folder, root / TEACHER.name)
    return root


@pytest.fixture
def tiny_encoder(tiny_encoders, monkeypatch):
    monkeypatch.setenv(FOLDER_VARIABLE, str(tiny_encoders))
    return ENCODERS["en"]


@pytest.fixture(scope="session")
def data_folder(tmp_path_factory, invented):
    """Every data set in its published shape, filled with invented posts."""
    folder = tmp_path_factory.mktemp("data")
    rows = [{**row, "split": split} for row, split in zip(invented, cycle(["train", "dev", "test"]))]
    forums = [
        {"id": f"f{row['id']}", "title": "", "text": row["text"], "topic": topic, "split": row["split"]}
        for row, topic in zip(rows, cycle(FORUMS))
    ]
    sets = {
        "triage_model_labelled": rows,
        "triage_written": [*rows, *({**row, "language": "es"} for row in rows[:6])],
        "risk_posts": rows,
        "risk_spanish": [{**row, "suicidal": row["level"] != "none"} for row in rows],
        "topics": forums,
        "emotions": [{**row, "emotions": ["neutral"]} for row in rows if row["level"] == "none"],
        "topics_murarka": [row for row in forums if row["topic"] in ("adhd", "none")],
    }
    for name, content in sets.items():
        with gzip.open(folder / f"{name}.jsonl.gz", "wt") as file:
            file.writelines(json.dumps(row) + "\n" for row in content)
    return folder
