"""Turns Python's values into a command line. The command checks them."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from datetime import timedelta
from numbers import Integral
from typing import TYPE_CHECKING, Any, SupportsInt, TypeAlias

from seer._child import Call
from seer._console import Console
from seer._errors import UsageError
from seer._frames import Frame, is_frame, json_lines, plain

if TYPE_CHECKING:
    import pandas as pd
    import polars as pl

Path: TypeAlias = str | os.PathLike[str]
Id: TypeAlias = str | SupportsInt
Table: TypeAlias = "Path | pd.DataFrame | pl.DataFrame | Iterable[Mapping[str, Any]]"
"""A file or a folder, a frame, or rows."""
Tables: TypeAlias = "Table | Iterable[Table]"

_TABLE_FLAGS = {"reviews", "items", "labels", "pairs", "import_", "candidates_file"}


def id_text(value: object) -> str:
    """Return an id as a string: "007" stays so, and both 7 and 7.0 are "7"."""
    cell = plain(value)
    if not isinstance(cell, str | Integral) and (cell is None or isinstance(cell, float) or str(cell) == "<NA>"):
        raise UsageError(f"{value!r} is not an id; give a string or a whole number")
    return str(cell)


def _flag_values(name: str, value: Any) -> list[str]:
    """Return what to give a flag, once or repeatedly."""
    if name in ("user", "item"):
        return [id_text(value)]
    if name == "time_limit" and not isinstance(value, str):
        return [f"{value.total_seconds() if isinstance(value, timedelta) else value:.9f}s"]
    if isinstance(value, os.PathLike):
        return [os.fspath(value)]
    if isinstance(value, Mapping):
        between = ":" if name == "aspects" else "="
        return [f"{key}{between}{'' if each is None else each}" for key, each in value.items()]
    if isinstance(value, Iterable) and not isinstance(value, str):
        values = [text for each in value for text in _flag_values(name, each)]
        return [",".join(values)] if name == "split" else values
    return [str(plain(value) if plain(value) is not None else value)]


def _each_table(tables: Any) -> list[Any]:
    if isinstance(tables, str | os.PathLike) or is_frame(tables):
        return [tables]
    if not isinstance(tables, Iterable) or isinstance(tables, Mapping | bytes):
        raise TypeError(f"a path, a pandas or Polars DataFrame, or rows are needed, not a {type(tables).__name__}")
    listed = list(tables)
    return (
        [listed] if not listed or isinstance(listed[0], Mapping) else [t for each in listed for t in _each_table(each)]
    )


@contextmanager
def command(
    words: list[str], options: Mapping[str, Any], *, tables: Tables | None = None, text: str | None = None, quiet: bool
) -> Iterator[Call]:
    """Yield the call of a command, with an option that is not None for each flag, and then its tables or its text.

    The first table that is not a file goes to standard input, and any other to a private temporary file.
    """
    call = Call(list(words), console=None if quiet else Console())
    with ExitStack() as temporary:
        stdin_is_free = "batch" not in options

        def path_of(table: Any, *, needs_file: bool = False) -> str:
            nonlocal stdin_is_free
            if isinstance(table, str | os.PathLike):
                return os.path.abspath(os.path.expanduser(table))  # the child may have another working directory
            rows = Frame(table).rows() if is_frame(table) else ({k: plain(v) for k, v in r.items()} for r in table)
            if stdin_is_free and not needs_file:
                call.stdin, stdin_is_free = json_lines(rows), False
                return "-"
            file = temporary.enter_context(tempfile.NamedTemporaryFile(prefix="seer-", suffix=".jsonl"))
            file.writelines(json_lines(rows))
            file.flush()
            return file.name

        operands = [] if tables is None else [path_of(table) for table in _each_table(tables)]
        for name, value in options.items():
            if value is None:
                continue
            if name in _TABLE_FLAGS:
                if name == "reviews" and isinstance(value, list) and all(isinstance(each, str) for each in value):
                    value = [{"text": each} for each in value]
                table, *others = _each_table(value)
                if others:
                    raise UsageError(f"{name} takes one table, and got {1 + len(others)}")
                value = path_of(table, needs_file=name in ("labels", "pairs"))
            call.args += [f"--{name.rstrip('_').replace('_', '-')}={each}" for each in _flag_values(name, value)]
        call.args += ["--", *operands, *([] if text is None else [text])]
        yield call
