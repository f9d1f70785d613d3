"""A network's weights as plain arrays, which is how a bundle keeps them in safetensors."""

from collections.abc import Mapping
from typing import TypeVar

import numpy as np
import torch
from torch import nn

from classifiers.posts.encoders import ModelError

Network = TypeVar("Network", bound=nn.Module)


def arrays_of(network: nn.Module) -> dict[str, np.ndarray]:
    return {name: weight.cpu().contiguous().numpy() for name, weight in network.state_dict().items()}


def restore(network: Network, arrays: Mapping[str, np.ndarray]) -> Network:
    """Fills a newly built network, and makes it ready to read."""
    try:
        network.load_state_dict({name: torch.tensor(array) for name, array in arrays.items()})
    except RuntimeError as error:
        raise ModelError(f"The saved weights do not fit the network: {error}") from error
    return network.eval()
