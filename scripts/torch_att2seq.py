"""The generator Att2Seq in PyTorch, as a peer of bench_training.py."""

from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch_layers import linear, lstm, padded


@dataclass
class Batch:
    """Sentences as tensors."""

    attributes: Tensor
    # Each sentence's tokens after the boundary, which is 0, and the places in use.
    inputs: Tensor
    used: Tensor
    targets: Tensor


class Network(nn.Module):
    """The network of internal/generate, with the attributes as its one memory.

    The LSTM runs over the padding, which is faster than a packed sequence. The
    layers after the attention see no padding.
    """

    def __init__(self, weights: dict[str, Tensor], settings: dict[str, Any]):
        super().__init__()
        self.settings = settings
        self.drop = nn.Dropout(settings["Dropout"])
        self.words = nn.Parameter(weights["words"])
        self.attributes = nn.Parameter(weights["attributes"])
        self.bias = nn.Parameter(weights["word_bias"][0])
        self.decoder = lstm(weights, "decoder")
        self.start, self.query = linear(weights, "start"), linear(weights, "query0")
        self.fusion, self.output = linear(weights, "fusion"), linear(weights, "output")

    def tensors(self, examples: list[dict[str, list[int]]]) -> Batch:
        """Lay out examples as Go writes them."""
        inputs, lengths = padded([[0, *e["Tokens"][:-1]] for e in examples])
        used = torch.arange(inputs.shape[1]) < lengths[:, None]
        return Batch(
            attributes=torch.tensor([e["Attributes"] for e in examples]),
            inputs=inputs,
            used=used.flatten().nonzero()[:, 0],
            targets=torch.tensor([token for e in examples for token in e["Tokens"]]),
        )

    def loss(self, batch: Batch) -> Tensor:
        """Return the summed loss of the tokens."""
        memory = self.drop(functional.embedding(batch.attributes, self.attributes))
        start = torch.tanh(self.start(memory.mean(1, keepdim=True)))
        words = functional.embedding(batch.inputs, self.words)
        x = torch.cat([words[:, :1] + start, self.drop(words[:, 1:])], 1)
        state = self.drop(self.decoder(x)[0])
        context = (self.query(state) @ memory.mT).softmax(2) @ memory
        both = torch.cat([state, context], 2).flatten(0, 1).index_select(0, batch.used)
        fused = self.drop(torch.tanh(self.fusion(both)))
        out = self.output(torch.cat([fused, both[:, state.shape[2] :]], 1))
        logits = functional.linear(out, self.words, self.bias)
        return functional.cross_entropy(logits, batch.targets, reduction="sum")

    def optimiser(self) -> torch.optim.Optimizer:
        """Return AdamW."""
        rate, decay = self.settings["Rate"], self.settings["WeightDecay"]
        return torch.optim.AdamW(
            self.parameters(), rate, weight_decay=decay, fused=True
        )
