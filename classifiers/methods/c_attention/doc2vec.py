"""Paragraph vectors with distributed memory (Le and Mikolov 2014), kept without a pickle."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from gensim.models.doc2vec import Doc2Vec, TaggedDocument, train_document_dm

from classifiers.datasets import DataError
from classifiers.methods.interface import State
from classifiers.methods.neural.words import Vocabulary

Words = list[str]


class ParagraphVectors:
    def __init__(self, state: State) -> None:
        self.state = state
        self.width = state["words"].shape[1]
        self._model = _model(state["counts"], self.width)
        self._model.wv.vectors, self._model.syn1neg = np.array(state["words"]), np.array(state["outputs"])

    @classmethod
    def learn(
        cls, members: Sequence[Sequence[Words]], width: int, epochs: int, seed: int
    ) -> "ParagraphVectors":
        """From each member's documents. It keeps only the words that several members use."""
        known = Vocabulary.count((word for words in member for word in words) for member in members).words
        if not known:
            raise DataError("No word is used by two of the members, so Doc2Vec has nothing to learn.")
        documents = [words for member in members for words in member]
        counts = Counter(word for words in documents for word in words)
        kept = {word: counts[word] for word in known}
        model = _model(kept, width, seed)
        model.dv.index_to_key = list(range(len(documents)))
        model.dv.resize_vectors(seed)
        tagged = [TaggedDocument(words, [tag]) for tag, words in enumerate(documents)]
        model.train(tagged, total_examples=len(tagged), epochs=epochs)
        return cls({"counts": kept, "epochs": epochs, "words": model.wv.vectors, "outputs": model.syn1neg})

    def read(self, documents: Sequence[Words]) -> np.ndarray:
        """As gensim's `infer_vector`, but from zero and with one seed, so a text always gets one vector."""
        model, vectors = self._model, np.zeros((len(documents), 1, self.width), np.float32)
        rates = np.linspace(model.alpha, model.min_alpha, self.state["epochs"])
        fixed = {"learn_words": False, "learn_hidden": False, "doctags_lockf": np.ones(1, np.float32)}
        for vector, words in zip(vectors, documents, strict=True):
            model.random.seed(0)
            for rate in rates:
                train_document_dm(model, words, [0], rate, doctag_vectors=vector, **fixed)
        return vectors[:, 0]


def _model(counts: dict[str, int], width: int, seed: int = 0) -> Doc2Vec:
    """With one worker, since threads would make each run differ."""
    model = Doc2Vec(dm=1, vector_size=width, alpha=0.1, min_count=1, sorted_vocab=0, workers=1, seed=seed)
    model.build_vocab_from_freq(dict(counts))
    return model
