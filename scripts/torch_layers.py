"""seer's layers as PyTorch's, from weights that Go wrote out by name."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
import torch
from torch import Tensor, nn


def padded(rows: Sequence[Sequence[int]]) -> tuple[Tensor, Tensor]:
    """Return rows filled up with 0 to one width, and their lengths."""
    lengths = np.array([len(row) for row in rows])
    filled = np.arange(max(1, lengths.max())) < lengths[:, None]
    ids = np.zeros(filled.shape, np.int64)
    ids[filled] = list(chain.from_iterable(rows))
    return torch.from_numpy(ids), torch.from_numpy(lengths)


def linear(weights: dict[str, Tensor], name: str) -> nn.Linear:
    """Return the dense layer of a name."""
    matrix = weights[name + "_weights"]
    layer = nn.Linear(matrix.shape[1], matrix.shape[0])
    layer.load_state_dict({"weight": matrix, "bias": weights[name + "_bias"][0]})
    return layer


def lstm(weights: dict[str, Tensor], name: str) -> nn.LSTM:
    """Return the LSTM of a name."""

    def reordered(part: Tensor) -> Tensor:
        i, o, f, g = part.chunk(4)
        return torch.cat([i, f, g, o])

    # An ONNX file has a further dimension, and two biases that are added.
    inputs, recurrent = (weights[name + k].squeeze(0) for k in ("_input", "_recurrent"))
    bias = weights[name + "_bias"].view(-1, len(inputs)).sum(0)
    parts = {
        "weight_ih_l0": inputs,
        "weight_hh_l0": recurrent,
        "bias_ih_l0": bias,
        "bias_hh_l0": torch.zeros_like(bias),
    }
    layer = nn.LSTM(inputs.shape[1], recurrent.shape[1], batch_first=True)
    layer.load_state_dict({key: reordered(part) for key, part in parts.items()})
    return layer
