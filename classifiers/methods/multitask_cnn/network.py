"""Two branches of two channels each, over one table of word vectors."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import cast

import torch
from torch import Tensor, nn
from torch.nn import functional

from classifiers.methods.multitask_cnn.options import Options, listed
from classifiers.methods.neural.batches import pad
from classifiers.methods.neural.cnn import TextCNN
from classifiers.methods.neural.ensemble import Error, MemberNetwork
from classifiers.methods.neural.loop import device_of
from classifiers.methods.neural.words import PADDING

KERNELS = (3, 4)


@dataclass(frozen=True, slots=True)
class Document:
    numbers: Tensor
    empath: Tensor

    def __len__(self) -> int:
        return len(self.numbers)


class Branch(nn.Module):
    """Makes one task's vector of a document."""

    def __init__(self, width: int, options: Options) -> None:
        super().__init__()
        self.convolutions = TextCNN(width, options.filters, KERNELS)
        self.dense = nn.ModuleList(nn.Linear(options.filters, options.hidden) for _ in KERNELS)
        self.width = options.hidden * len(KERNELS)
        if categories := listed(options.empath):
            self.dense.append(nn.Linear(len(categories), options.empath_units))
            self.width += options.empath_units
        self._drop = nn.Dropout(options.dropout)
        self._activate = nn.LeakyReLU(options.leak)

    @torch.no_grad()
    def start_from(self, vectors: Tensor) -> None:
        """Makes each filter a detector of one word. From a few hundred members, random ones learn noise."""
        for offset, channel in enumerate(self.convolutions.channels):
            own = functional.normalize(vectors[offset :: len(KERNELS)])
            channel.get_parameter("weight").mul_(0.1)[: len(own), :, 1] += own
            channel.get_parameter("bias").fill_(-0.5 * vectors.norm(dim=1).mean())

    def forward(self, words: nn.Embedding, numbers: Tensor, mask: Tensor, empath: Tensor) -> Tensor:
        pooled = self._activate(self.convolutions.read_long(words, numbers, mask))
        inputs = (*self._drop(pooled).chunk(len(KERNELS), 1), empath)
        return self._activate(torch.cat([dense(x) for dense, x in zip(self.dense, inputs, strict=False)], 1))


class Network(MemberNetwork):
    """Branch and head 0 are for risk. Branch and head 1, unless there is no second task, are for disorder."""

    def __init__(self, table: Tensor, options: Options) -> None:
        super().__init__()
        self._options = options
        tasks = 1 if options.second == "none" else 2
        self.words = nn.Embedding.from_pretrained(
            table.clone(), freeze=not options.tune_vectors, padding_idx=PADDING
        )
        branches = [Branch(table.shape[1], options) for _ in range(tasks)]
        self.branches = nn.ModuleList(branches)
        width = branches[0].width * (1 if options.sharing == "soft" else tasks)
        self.heads = nn.ModuleList(nn.Linear(width, 2) for _ in range(tasks))

    def start_from(self, words: Sequence[Tensor]) -> "Network":
        """Takes, for each branch, the numbers of the words that its filters should first look for."""
        for branch, numbers in zip(self.branches, words, strict=True):
            cast(Branch, branch).start_from(self.words(numbers))
        return self

    def forward(self, members: Sequence[Document]) -> Tensor:
        """Logits of risk. Both branches read the member, since it takes a label to pick a partner."""
        return self._logits(0, self._vectors(members, self.branches))

    def loss(self, members: Sequence[Document], partners: Sequence[Document], error: Error) -> Tensor:
        """Each partner is from the second task, and has the member's label. `error` is of that label."""
        layers = (layer for layer in self.branches.modules() if isinstance(layer, nn.Conv1d | nn.Linear))
        weights = torch.cat([layer.weight.flatten() for layer in layers])
        loss = self._options.penalty * (weights.abs().sum() + weights.dot(weights))
        if not partners:
            return loss + error(self(members))
        if self._options.paired or self._options.sharing == "soft":
            risk, disorder = self.branches
            ours = theirs = self._vectors(members, [risk]) + self._vectors(partners, [disorder])
        else:
            ours, theirs = self._vectors(members, self.branches), self._vectors(partners, self.branches)
        if self._options.sharing != "hard":
            loss = loss + functional.mse_loss(ours[0], theirs[1])
        return loss + error(self._logits(0, ours)) + error(self._logits(1, theirs))

    def _vectors(self, documents: Sequence[Document], branches: Iterable[nn.Module]) -> list[Tensor]:
        numbers, mask = pad([document.numbers for document in documents], device_of(self))
        empath = torch.stack([document.empath for document in documents]).to(numbers.device)
        return [branch(self.words, numbers, mask, empath) for branch in branches]

    def _logits(self, task: int, vectors: list[Tensor]) -> Tensor:
        return self.heads[task](vectors[task] if self._options.sharing == "soft" else torch.cat(vectors, 1))
