"""Self-attention among a member's posts, attention over them, one convolution, and two logits."""

from collections.abc import Sequence

import numpy as np
from torch import Tensor, nn

from classifiers.methods.neural.batches import pad
from classifiers.methods.neural.cnn import TextCNN
from classifiers.methods.neural.ensemble import MemberNetwork
from classifiers.methods.neural.loop import device_of

HEADS = 4

_KERNEL = 3


class Network(MemberNetwork):
    """A member is an array with a row for each post. The rows get no encoding of their position."""

    def __init__(self, inputs: int, width: int, dropout: float) -> None:
        super().__init__()
        self.drop = nn.Dropout(dropout)
        self.narrow = nn.Linear(inputs, width)
        self.self_attention = nn.MultiheadAttention(width, HEADS, batch_first=True)
        self.attention = nn.Sequential(nn.Linear(width, width), nn.Tanh(), nn.Linear(width, 1, bias=False))
        self.convolution = TextCNN(width, width, [_KERNEL])
        self.head = nn.Linear(width, 2)

    def forward(self, members: Sequence[np.ndarray]) -> Tensor:
        posts, mask = pad(members, device_of(self))
        posts = self.drop(self.narrow(posts))
        posts = (
            posts + self.self_attention(posts, posts, posts, key_padding_mask=~mask, need_weights=False)[0]
        )
        weights = (self.attention(posts) + mask.float().log()[..., None]).softmax(1)
        # Against the largest weight, or the posts of a member who writes much would all fade.
        weighted = posts * weights / weights.amax(1, keepdim=True)
        return self.head(self.drop(self.convolution(weighted, mask).relu()))
