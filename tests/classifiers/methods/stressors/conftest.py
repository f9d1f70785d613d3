import json
from itertools import product

import numpy as np
import pytest

from classifiers.methods.data import Data
from classifiers.methods.neural.words import folded_words

STRESSORS = {"lost my job": "work", "failed my exams": "school", "cannot pay rent": "money"}
OPENINGS = ("Today I", "Last week I", "Once again I", "Sadly I")
ENDINGS = {
    "I want to die tonight.": "severe",
    "I feel suicidal tonight.": "moderate",
    "That film about suicide was long.": "none",
    "Her book about suicide was long.": "none",
    "The weather is mild.": "none",
}


@pytest.fixture(scope="package")
def corpus(tmp_path_factory):
    """A service's own file of invented posts, with a file of word vectors beside it."""
    folder = tmp_path_factory.mktemp("corpus")
    rows = []
    for opening, phrase, ending in product(OPENINGS, STRESSORS, ENDINGS):
        span = [len(opening) + 1, len(opening) + 1 + len(phrase), STRESSORS[phrase]]
        rows.append({"text": f"{opening} {phrase}. {ending}", "level": ENDINGS[ending], "stressors": [span]})
    (folder / "posts.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    random = np.random.default_rng(0)
    words = sorted({word for row in rows for word in folded_words(row["text"])})
    lines = [" ".join([word, *map(str, random.normal(size=16))]) for word in words]
    (folder / "glove.txt").write_text("\n".join(lines) + "\n")
    return Data(folder / "posts.jsonl")


@pytest.fixture(scope="package")
def train(corpus):
    from classifiers import methods

    def train(name, **options):
        model = methods.create(name, **{"vectors": str(corpus.path.with_name("glove.txt")), **options})
        model.train(corpus.examples(model.task), corpus)
        return model

    return train


@pytest.fixture(scope="package")
def pipeline(train, tmp_path_factory):
    """The folder of a trained pipeline."""
    folder = tmp_path_factory.mktemp("pipeline")
    train("stressor-pipeline", epochs=10).save(folder)
    return folder
