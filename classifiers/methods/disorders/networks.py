"""The networks that sort a post by disorder. Each turns passages into tokens, and those into logits."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn

from classifiers.methods.neural.batches import pad
from classifiers.methods.neural.loop import device_of
from classifiers.methods.neural.words import Vocabulary, folded_words
from classifiers.posts.encoders import FILES, Encoder

PRETRAINED = {
    "roberta": Encoder("FacebookAI/roberta-base", "e2da8e2f811d1448a5b465c236feacd80ffbac7b"),
    "bert": Encoder("google-bert/bert-base-uncased", "86b5e0934494bd15c9632b12f734a8a67f723594"),
}

Passages = tuple[str, ...]
"""What a network reads of a post: one string, or its title and its text."""


class Tokens(NamedTuple):
    ids: list[int]
    segments: list[int]


class Transformer(nn.Module):
    """A pretrained encoder, dropout and one linear layer.

    It reads the mean of the tokens, which is useful from the first step. The start token takes many more.
    """

    def __init__(self, encoder: Any, tokenizer: Tokenizer, classes: int) -> None:
        super().__init__()
        self.encoder = encoder
        self.tokenizer = tokenizer
        self.head = nn.Sequential(nn.Dropout(0.3), nn.Linear(self.encoder.config.hidden_size, classes))
        tokenizer.no_padding()

    @classmethod
    def pretrained(cls, source: Encoder, classes: int, frozen: int) -> "Transformer":
        """The lowest `frozen` layers, and with them the embeddings, keep their weights."""
        from transformers import AutoModel

        paths = {name: source.file(name) for name in FILES}
        encoder = AutoModel.from_pretrained(paths["config.json"].parent, add_pooling_layer=False)
        if frozen:
            for module in (encoder.embeddings, *encoder.encoder.layer[:frozen]):
                module.requires_grad_(False)
                for part in module.modules():
                    if isinstance(part, nn.Dropout):
                        part.p = 0.0  # It costs time, and these layers cannot learn from it.
        return cls(encoder, Tokenizer.from_file(str(paths["tokenizer.json"])), classes)

    def describe(self) -> dict[str, Any]:
        """With the weights, all that a worker needs: it downloads nothing."""
        config = self.encoder.config.to_diff_dict()
        return {"config": config, "tokenizer": json.loads(self.tokenizer.to_str())}

    @classmethod
    def described(cls, description: Mapping[str, Any], classes: int) -> "Transformer":
        from transformers import AutoConfig, AutoModel

        encoder = AutoModel.from_config(
            AutoConfig.for_model(**description["config"]), add_pooling_layer=False
        )
        return cls(encoder, Tokenizer.from_str(json.dumps(description["tokenizer"])), classes)

    def tokens(self, posts: Sequence[Passages], limit: int) -> list[Tokens]:
        self.tokenizer.enable_truncation(limit)
        # A post that spells out "</s>" or "[SEP]" is words, like any other.
        self.tokenizer.encode_special_tokens = True
        encoded = (self.tokenizer.encode(first, next(iter(second), None)) for first, *second in posts)
        return [Tokens(encoding.ids, encoding.type_ids) for encoding in encoded]

    def forward(self, posts: Sequence[Tokens]) -> Tensor:
        ids, mask = pad([post.ids for post in posts], device_of(self))
        segments = pad([post.segments for post in posts], device_of(self)).values
        ids = ids.masked_fill(~mask, self.encoder.config.pad_token_id)
        rows = self.encoder(input_ids=ids, attention_mask=mask, token_type_ids=segments).last_hidden_state
        return self.head((rows * mask[..., None]).sum(1) / mask.sum(1, keepdim=True))


class Recurrent(nn.Module):
    """Two LSTM layers over word vectors that start at random. It reads each unit's highest value."""

    def __init__(self, vocabulary: Vocabulary, classes: int) -> None:
        super().__init__()
        self.vocabulary = vocabulary
        self.words = nn.Embedding(len(vocabulary), 100)
        self.lstm = nn.LSTM(100, 256, num_layers=2, dropout=0.5, batch_first=True)
        self.head = nn.Sequential(nn.Dropout(0.5), nn.Linear(256, classes))

    def describe(self) -> dict[str, Any]:
        return {"words": self.vocabulary.words}

    @classmethod
    def described(cls, description: Mapping[str, Any], classes: int) -> "Recurrent":
        return cls(Vocabulary(description["words"]), classes)

    def tokens(self, posts: Sequence[Passages], limit: int) -> list[Tokens]:
        return [Tokens(self.vocabulary.numbers(folded_words(" ".join(post))[:limit]), []) for post in posts]

    def forward(self, posts: Sequence[Tokens]) -> Tensor:
        ids, mask = pad([post.ids for post in posts], device_of(self))
        rows, _ = self.lstm(self.words(ids))
        return self.head(rows.masked_fill(~mask[..., None], -torch.inf).max(1).values)
