"""seer's ESIM in PyTorch, for bench_training.py.

Like seer's, it encodes each of a batch's sentences once, and scores both directions
of a pair from one composition. Its sequences are padded: packed ones are slower.
"""

from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch_layers import linear, lstm, padded


class Batch(NamedTuple):
    """Sentences, and for each side of each pair its own and the other's index."""

    words: Tensor
    mask: Tensor
    reversal: Tensor
    own: Tensor
    other: Tensor
    targets: Tensor


class BiLSTM(nn.Module):
    """Two LSTMs over padded sequences. Each first reads a row of zeros."""

    def __init__(self, weights: dict[str, Tensor], name: str):
        super().__init__()
        self.ahead = lstm(weights, name + "_forward")
        self.back = lstm(weights, name + "_backward")

    def forward(self, x: Tensor, reversal: Tensor) -> Tensor:
        """Return both states at each step. reversal turns each sequence round."""

        def turned(y: Tensor) -> Tensor:
            return y.gather(1, reversal[:, :, None].expand_as(y))

        def read(layer: nn.LSTM, y: Tensor) -> Tensor:
            states: Tensor = layer(functional.pad(y, (0, 0, 1, 0)))[0]
            return states[:, 1:]

        return torch.cat([read(self.ahead, x), turned(read(self.back, turned(x)))], 2)


class Network(nn.Module):
    """ESIM with the weights that Go wrote out."""

    def __init__(self, weights: dict[str, Tensor], settings: dict[str, Any]):
        super().__init__()
        self.settings = settings
        self.drop = nn.Dropout(settings["Dropout"])
        self.words = nn.Parameter(weights["words_table"])
        self.encoder = BiLSTM(weights, "encoder0")
        self.projection = linear(weights, "projection")
        self.composition = BiLSTM(weights, "composition")
        self.hidden, self.output = linear(weights, "hidden"), linear(weights, "output")

    def tensors(self, pairs: list[dict[str, Any]]) -> Batch:
        """Lay out pairs as Go writes them."""
        rows: dict[tuple[int, ...], int] = {}
        first, second = (
            [rows.setdefault(tuple(p["Sentences"][side]), len(rows)) for p in pairs]
            for side in (0, 1)
        )
        words, lengths = padded(list(rows))
        steps = torch.arange(words.shape[1])
        mask = steps < lengths[:, None]
        targets = [p["Targets"][side] for side in (0, 1) for p in pairs]
        return Batch(
            words=words,
            mask=mask,
            reversal=torch.where(mask, lengths[:, None] - 1 - steps, steps),
            own=torch.tensor(first + second),
            other=torch.tensor(second + first),
            targets=torch.tensor(targets, dtype=torch.float32),
        )

    def loss(self, batch: Batch) -> Tensor:
        """Return the summed loss of the sides."""
        x = self.drop(functional.embedding(batch.words, self.words))
        states = self.encoder(x, batch.reversal)
        a, b = states.index_select(0, batch.own), states.index_select(0, batch.other)
        visible = batch.mask[batch.other][:, None]
        aligned = torch.baddbmm(visible.log(), a, b.mT).softmax(2) @ b
        enhanced = torch.cat([a, aligned, a - aligned, a * aligned], 2)
        projected = self.projection(enhanced).relu()
        composed = self.composition(projected, batch.reversal[batch.own])
        mask = batch.mask[batch.own][:, :, None]
        mean = (composed * mask).sum(1) / mask.sum(1)
        v = torch.cat([mean, (composed + mask.log()).max(1).values], 1)
        hidden = self.hidden(torch.cat([v, v.roll(len(v) // 2, 0)], 1)).tanh()
        logits = self.output(self.drop(hidden))
        return functional.cross_entropy(logits, batch.targets, reduction="sum")

    def optimiser(self) -> torch.optim.Optimizer:
        """Return Adam."""
        return torch.optim.Adam(self.parameters(), self.settings["Rate"], fused=True)
