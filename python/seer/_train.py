"""The commands that need no model."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping, Sequence

from seer._arguments import Path, Table, Tables, command
from seer._child import run_once
from seer._model import Model, report
from seer._results import Epoch, Report


def train(
    reviews: Tables,
    out: Path,
    *,
    callback: Callable[[Epoch], object] | None = None,
    quiet: bool = False,
    seed: int | None = None,
    resume: bool | None = None,
    init: Path | None = None,
    # Reading
    columns: Mapping[str, str | None] | None = None,
    encoding: str | None = None,
    backslash_escapes: bool | None = None,
    rating_words: Mapping[str, float] | None = None,
    dates: str | None = None,
    skip_bad: bool | None = None,
    split: Sequence[float] | str | None = None,
    min_reviews: int | None = None,
    items: Table | None = None,
    item_columns: Mapping[str, str] | None = None,
    # Extraction
    lexicon: Path | None = None,
    labels: Table | None = None,
    encoder: Path | None = None,
    onnxruntime: Path | None = None,
    aspect_share: float | None = None,
    # The aspect tree
    outline: Path | None = None,
    wordnet: Path | None = None,
    pros_cons: Path | Iterable[Path] | None = None,
    # Sentiment
    sentiment: str | None = None,
    iterations: int | None = None,
    import_: Table | None = None,
    # The network
    recipe: str | None = None,
    context: str | None = None,
    epochs: int | None = None,
    patience: int | None = None,
    embedding_size: int | None = None,
    lstm_size: int | None = None,
    hidden_size: int | None = None,
    window: int | None = None,
    batch_size: int | None = None,
    optimiser: str | None = None,
    optimizer: str | None = None,
    learning_rate: float | None = None,
    weight_decay: float | None = None,
    dropout: float | None = None,
    threads: int | None = None,
    # Pair models
    delta: str | Iterable[str] | None = None,
    pairs: Table | None = None,
) -> Model:
    """Learn a category from its reviews, write the model folder `out`, and open it.

    `reviews` is a path, a pandas or Polars frame, rows as dicts, or a list of several of those.
    `callback` gets each epoch's metrics. If it raises, training stops, `out` stays as it was, and
    the exception comes out of this call. `quiet` hides notices and progress. Every other keyword
    is the flag of `seer train`, and None is its default.
    """
    options = {name: value for name, value in locals().items() if name not in ("reviews", "callback", "quiet")}
    options["out"] = out = os.path.expanduser(out)
    with command(["train"], options, tables=reviews, quiet=quiet) as call:
        call.on_epoch = callback
        run_once(call)
    return Model(out, onnxruntime)


def setup(*, encoder: Path | None = None, quiet: bool = False) -> Report:
    """Download the sentence encoder unless it is installed, as `seer setup` does. No other call reaches the network."""
    return report(["setup"], {"encoder": encoder}, quiet=quiet)
