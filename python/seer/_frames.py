"""Reads and extends pandas and Polars frames, and imports neither."""

from __future__ import annotations

import math
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from numbers import Real
from typing import Any

import msgspec

from seer._errors import UsageError

_ROWS_AT_ONCE = 5000
_LARGEST_EXACT_FLOAT = 2**53


def plain(value: Any) -> Any:
    """Return a cell as JSON should have it. A float that is whole becomes an int, as it was before pandas met a gap."""
    if isinstance(value, str | int) or not isinstance(value, Real):
        return value
    if math.isnan(value):
        return None
    return math.trunc(float(value)) if abs(value) < _LARGEST_EXACT_FLOAT and value % 1 == 0 else value


def _encode_other(value: Any) -> Any:
    """Convert what JSON has no type for: numpy's values, pandas' timestamps, and so on."""
    return value.tolist() if hasattr(value, "tolist") else str(value)


_encoder = msgspec.json.Encoder(enc_hook=_encode_other)


def json_lines(rows: Iterable[Mapping[str, Any]]) -> Iterator[bytes]:
    """Encode rows, some thousands at a time."""
    rest = iter(rows)
    while some := list(islice(rest, _ROWS_AT_ONCE)):
        yield _encoder.encode_lines(some)


def _is_of(library: str, value: object) -> bool:
    return library in sys.modules and isinstance(value, sys.modules[library].DataFrame)


def is_frame(value: object) -> bool:
    return _is_of("pandas", value) or _is_of("polars", value)


class Frame:
    """A frame of either library. The named levels of a pandas index are read as columns."""

    def __init__(self, frame: Any) -> None:
        if not is_frame(frame):
            raise TypeError(f"a pandas or Polars DataFrame is needed, not a {type(frame).__name__}")
        self._original = self._frame = frame
        self._pandas = _is_of("pandas", frame)
        if self._pandas and (levels := [n for n in frame.index.names if n is not None and n not in frame.columns]):
            self._frame = frame.reset_index(levels)
        self._labels = {str(label): label for label in self._frame.columns}
        if twice := [name for name, n in Counter(map(str, self._frame.columns)).items() if n > 1]:
            raise UsageError(f"the frame has more than one column named {twice[0]!r}")

    @property
    def names(self) -> list[str]:
        return list(self._labels)

    def rows(self, columns: Mapping[str, str] | None = None) -> Iterator[dict[str, Any]]:
        """Yield each row, whole or else with the columns that some keys stand for."""
        columns = columns or {name: name for name in self._labels}
        for start in range(0, len(self._frame), _ROWS_AT_ONCE):
            cells = [self._cells(name, slice(start, start + _ROWS_AT_ONCE)) for name in columns.values()]
            for row in zip(*cells, strict=True):
                yield dict(zip(columns, row, strict=True))

    def _cells(self, name: str, rows: slice) -> list[Any]:
        # Column by column, since a row of pandas has one type, which makes floats of integers.
        column = self._frame[self._labels[name]]
        if self._pandas:
            column = column.iloc[rows]
            return [None if gap else plain(cell) for cell, gap in zip(column.tolist(), column.isna().tolist())]
        return [plain(cell) for cell in column[rows].to_list()]

    def extended(self, columns: Mapping[str, tuple[type, list[Any]]]) -> Any:
        """Return a copy with more columns, each of str, bool, list (of str) or object.

        A column that has one of their names gets the prefix input_, as in the command's batches.
        """
        renamed = {}
        for name in columns.keys() & set(self._original.columns):
            renamed[name] = name
            while renamed[name] in self._labels:
                renamed[name] = "input_" + renamed[name]
        if self._pandas:
            pd, frame = sys.modules["pandas"], self._original.rename(columns=renamed)
            dtypes = {str: "string", bool: "bool", list: "object", object: "object"}
            for name, (kind, values) in columns.items():
                frame[name] = pd.Series(values, dtype=dtypes[kind], index=frame.index)
            return frame
        pl = sys.modules["polars"]
        series = []
        for name, (kind, values) in columns.items():
            if kind is list:  # from JSON, Polars builds lists many times as fast as from Python's
                texts = pl.Series(name, [_encoder.encode(value).decode() for value in values], pl.String)
                series.append(texts.str.json_decode(pl.List(pl.String)))
            else:
                series.append(pl.Series(name, values, {str: pl.String, bool: pl.Boolean, object: pl.Object}[kind]))
        return self._original.rename(renamed).with_columns(series)
