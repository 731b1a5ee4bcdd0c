"""ASC2V in PyTorch: both of seer's recipes, as the peer of bench_network.py.

The weights come from an ONNX file that seer exported, so the sizes are the same
and the scores can be compared.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import onnx
import torch
from onnx import numpy_helper
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pack_padded_sequence
from torch_layers import linear, lstm, padded

NEGATIVES = 10
NEGATIVE_POWER = 0.75

# A sentence as Go writes it, with the keys Tokens, Slot, Aspect and Z.
Sentence = dict[str, Any]


@dataclass
class Batch:
    """Sentences as tensors."""

    sides: list[tuple[Tensor, Tensor]]
    around: Tensor
    around_weights: Tensor
    aspects: Tensor
    z: Tensor
    targets: Tensor
    # Where every token is a target: its sentence, and its step on each side.
    places: tuple[Tensor, Tensor, Tensor] | None = None


def slot_batch(sentences: Sequence[Sentence], window: int) -> Batch:
    """Lay sentences out for predicting the slot of each."""
    before = [s["Tokens"][: s["Slot"]] for s in sentences]
    after = [s["Tokens"][s["Slot"] + 1 :] for s in sentences]
    around, _ = padded([a + b for a, b in zip(before, after, strict=True)])
    known = (around > 0).float()
    return Batch(
        sides=[
            padded([tokens[-window:] for tokens in before]),
            padded([tokens[:window][::-1] for tokens in after]),
        ],
        around=around,
        around_weights=known / known.sum(1, keepdim=True).clamp(min=1).sqrt(),
        aspects=torch.tensor([s["Aspect"] for s in sentences]),
        z=torch.tensor([[float(s["Z"])] for s in sentences]),
        targets=torch.tensor([s["Tokens"][s["Slot"]] - 1 for s in sentences]),
    )


def token_batch(sentences: Sequence[Sentence]) -> Batch:
    """Lay sentences out for predicting every token."""
    batch, texts = slot_batch(sentences, 1), [s["Tokens"] for s in sentences]
    batch.sides = [padded([t[:-1] for t in texts]), padded([t[:0:-1] for t in texts])]
    batch.targets = torch.tensor([token for text in texts for token in text])
    rows, left, right = torch.tensor(
        [(i, at, len(t) - 1 - at) for i, t in enumerate(texts) for at in range(len(t))]
    ).T
    batch.places = (rows, left, right)
    return batch


def exported_weights(path: Path) -> dict[str, Tensor]:
    """Return the constants of an ONNX file by name."""
    return {
        t.name: torch.tensor(numpy_helper.to_array(t))
        for t in onnx.load(path).graph.initializer
    }


class ASC2V(nn.Module):
    """The network of either recipe."""

    def __init__(self, path: Path, settings: dict[str, Any], counts: list[float]):
        super().__init__()
        w = exported_weights(path)
        self.paper = settings["recipe"] == "paper"
        # Whether an LSTM gets a packed sequence, or runs over the padding.
        self.packed = False
        self.drop = nn.Dropout(settings["dropout"])
        tables = ["left_words", "right_words"] if self.paper else ["word_vectors"]
        self.tables = nn.ParameterList([w[name] for name in tables])
        self.lstms = nn.ModuleList([lstm(w, "left_lstm"), lstm(w, "right_lstm")])
        self.bases = nn.Parameter(w["aspect_bases"])
        self.slopes = nn.Parameter(w["aspect_slopes"])
        self.hidden, self.output = linear(w, "hidden"), linear(w, "context")
        self.bias = nn.Parameter(w["opinion_bias"][0], requires_grad=not self.paper)
        if self.paper:
            self.opinions = w["opinion_vectors"]
            self.targets = nn.Parameter(torch.zeros(len(counts), settings["lstm"]))
            self.chances = torch.tensor(counts).float() ** NEGATIVE_POWER

    def context(self, batch: Batch) -> Tensor:
        """Return the context vector of each target."""
        base = functional.embedding(batch.aspects, self.bases)
        slope = functional.embedding(batch.aspects, self.slopes)
        start = self.drop(torch.tanh(base + batch.z * slope))
        features = []
        for side, (ids, lengths) in enumerate(batch.sides):
            words = functional.embedding(ids, self.tables[side % len(self.tables)])
            x = torch.cat([start[:, None], self.drop(words)], 1)
            if batch.places:
                state = self.lstms[side](x)[0][batch.places[0], batch.places[1 + side]]
            elif self.packed:
                sequence = pack_padded_sequence(x, lengths + 1, True, False)
                state = self.lstms[side](sequence)[1][0][0]
            else:
                state = self.lstms[side](x)[0][torch.arange(len(ids)), lengths]
            features.append(self.drop(state))
        if not self.paper:
            around = functional.embedding_bag(
                batch.around,
                self.tables[0],
                mode="sum",
                per_sample_weights=batch.around_weights,
            )
            features += [start, self.drop(around)]
        hidden = torch.relu(self.hidden(torch.cat(features, 1)))
        context: Tensor = self.output(self.drop(hidden))
        return context

    def logits(self, batch: Batch) -> Tensor:
        """Return what ranks the opinions for each slot."""
        context = self.context(batch)
        if self.paper:
            return functional.normalize(context) @ self.opinions.T
        opinions = self.tables[0][1 : 1 + len(self.bias)]
        return functional.linear(context, opinions, self.bias)

    def scores(self, batch: Batch) -> Tensor:
        """Return the ONNX file's scores."""
        logits = self.logits(batch)
        return logits if self.paper else logits.log_softmax(1)

    def loss(self, batch: Batch) -> Tensor:
        """Return the recipe's loss."""
        if not self.paper:
            return functional.cross_entropy(self.logits(batch), batch.targets)
        n = len(batch.targets)
        drawn = torch.multinomial(self.chances, n * NEGATIVES, replacement=True)
        samples = torch.cat([batch.targets[:, None], drawn.view(n, NEGATIVES)], 1)
        vectors = functional.embedding(samples, self.targets)
        dots = torch.bmm(vectors, self.context(batch)[:, :, None])[:, :, 0]
        signs = torch.tensor([-1.0] + [1.0] * NEGATIVES)
        return functional.softplus(dots * signs).sum()

    def optimiser(self, settings: dict[str, Any]) -> torch.optim.Optimizer:
        """Return the recipe's optimiser."""
        rate, decay = settings["learning_rate"], settings["weight_decay"]
        if self.paper:
            return torch.optim.RMSprop(self.parameters(), rate, alpha=0.99)
        return torch.optim.AdamW(
            self.parameters(), rate, weight_decay=decay, fused=True
        )
