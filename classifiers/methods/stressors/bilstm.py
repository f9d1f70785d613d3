"""An LSTM in each direction."""

import torch
from torch import Tensor, nn


class BiLSTM(nn.Module):
    """Padding changes nothing. Packed sequences would see to that too, but miss torch's fast CPU kernel."""

    def __init__(self, width: int, hidden: int) -> None:
        super().__init__()
        self.forwards = nn.LSTM(width, hidden, batch_first=True)
        self.backwards = nn.LSTM(width, hidden, batch_first=True)
        self.width = 2 * hidden

    def forward(self, vectors: Tensor, mask: Tensor) -> Tensor:
        """A row for each place."""
        return torch.cat(self._read(vectors, mask), 2)

    def summary(self, vectors: Tensor, mask: Tensor) -> Tensor:
        """A row for each sequence: where each direction ends up."""
        ahead, back = self._read(vectors, mask)
        return torch.cat([ahead[torch.arange(len(mask)), mask.sum(1) - 1], back[:, 0]], 1)

    def _read(self, vectors: Tensor, mask: Tensor) -> tuple[Tensor, Tensor]:
        places = torch.arange(mask.shape[1], device=mask.device)
        mirror = torch.where(mask, mask.sum(1, keepdim=True) - 1 - places, places)[..., None]
        back, _ = self.backwards(vectors.take_along_dim(mirror, 1))
        return self.forwards(vectors)[0], back.take_along_dim(mirror, 1)
