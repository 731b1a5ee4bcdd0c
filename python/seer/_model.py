"""A model folder, and the commands that take one."""

from __future__ import annotations

import os
import pathlib
import warnings
from collections.abc import Iterable, Mapping
from datetime import timedelta
from types import EllipsisType
from typing import TYPE_CHECKING, Any, Literal, Self, TypedDict, TypeVar, Unpack

import msgspec

from seer._arguments import Id, Path, Table, Tables, command, id_text
from seer._batch import Answers
from seer._child import Child, run_once
from seer._errors import Error, ProcessError, UsageError
from seer._frames import Frame, json_lines
from seer._results import AspectTree, Completion, Explanation, Ranking, Report, with_character_spans

if TYPE_CHECKING:
    import pandas as pd
    import polars as pl

T = TypeVar("T")
AnyFrame = TypeVar("AnyFrame", bound="pd.DataFrame | pl.DataFrame")


class ExplainOptions(TypedDict, total=False):
    """The keywords of Model.explain that explain_all and recommend take too."""

    aspects: str | Iterable[str] | Mapping[str, int] | None
    sentences: int | None
    solver: str | None
    substitute: str | None
    delta: str | None
    exact_aspects: bool | None
    min_support: int | None
    fill: bool | None
    coherence_weight: float | None
    sentence_weight: float | None
    time_limit: float | timedelta | None
    sources: bool | None


class Model:
    """An open model folder, which always answers from the folder's present state.

    It keeps one child process, until it is closed or garbage collected or Python ends. Threads may
    share it, and take turns. A fork, or a copy by pickle, starts a process of its own.
    """

    def __init__(self, path: Path, onnxruntime: Path | None = None) -> None:
        self.path = pathlib.Path(path).expanduser().absolute()
        self._onnxruntime = onnxruntime and os.path.abspath(onnxruntime)
        self._child = Child()
        try:
            self.aspects(min_mentions=2**31)  # a question with a short answer, so that a wrong folder fails now
        except Error:
            self.close()
            raise

    def explain(
        self,
        user: Id | None = None,
        item: Id | None = None,
        *,
        review: str | Iterable[str] | None = None,
        reviews: Table | list[str] | None = None,
        aspects: str | Iterable[str] | Mapping[str, int] | None = None,
        sentences: int | None = None,
        solver: str | None = None,
        substitute: str | None = None,
        delta: str | None = None,
        exact_aspects: bool | None = None,
        min_support: int | None = None,
        fill: bool | None = None,
        coherence_weight: float | None = None,
        sentence_weight: float | None = None,
        time_limit: float | timedelta | None = None,
        sources: bool | None = None,
    ) -> Explanation:
        """Explain an item to a user. Each keyword is the flag of `seer explain`, and None is its default.

        `aspects` is as in {"sound": 1, "price": 2}. For a new user, `reviews` has the texts of their
        reviews, or a table of them. `time_limit` is in seconds.
        """
        options = {name: value for name, value in locals().items() if name != "self"}
        return with_character_spans(self._ask("explain", options, Explanation))

    def explain_all(
        self,
        pairs: AnyFrame,
        *,
        columns: Mapping[str, str | None] | None = None,
        details: bool = False,
        quiet: bool = False,
        **options: Unpack[ExplainOptions],
    ) -> AnyFrame:
        """Explain each row's item to its user, on all cores, and return a copy of the frame with more columns.

        They are `explanation` (the text), `aspects`, `personal`, `edited`, `error`, and with `details`
        the Explanation itself. A row that fails has an `error`, and a warning counts such rows.
        `columns` names the ids' columns if their names are unusual, as in {"user": "uid"}.
        """
        frame, answers = Frame(pairs), Answers(details=details)
        with command(["id-columns"], {"columns": columns}, quiet=True) as call:
            call.stdin = json_lines([dict.fromkeys(frame.names, "x")])
            ids = {role: name for role, name in msgspec.json.decode(self._child.run(call)).items() if name}
        with command(["explain"], self._flags(options, batch="-"), quiet=quiet) as call:
            call.stdin, call.on_output = json_lines(frame.rows(ids)), answers.add
            try:
                if len(pairs) > 0:
                    self._child.run(call)
            except Error as error:
                if isinstance(error, ProcessError) or len(answers.lines) < len(pairs):
                    raise
                warnings.warn(str(error), stacklevel=2)
        extended: AnyFrame = frame.extended(answers.columns())
        return extended

    def recommend(
        self,
        user: Id | None = None,
        *,
        top: int | None = None,
        candidates: Iterable[Id] | None = None,
        review: str | Iterable[str] | None = None,
        reviews: Table | list[str] | None = None,
        **options: Unpack[ExplainOptions],
    ) -> Ranking:
        """List the best items that a user has not reviewed, of all or of some candidates, each with its explanation."""
        flags: dict[str, Any] = {"user": user, "top": top, "review": review, "reviews": reviews, **options}
        if isinstance(candidates, str):
            raise TypeError("candidates is a list of ids, not one string")
        if candidates is not None:  # as a table, since an id may have a comma
            flags["candidates_file"] = [{"item": id_text(item)} for item in candidates]
            if not flags["candidates_file"]:
                raise UsageError("candidates is empty")
        ranking = self._ask("recommend", flags, Ranking)
        for recommendation in ranking:
            with_character_spans(recommendation.explanation)
        return ranking

    def complete(
        self,
        text: str,
        *,
        aspect: str | None = None,
        sentiment: float | None = None,
        user: Id | None = None,
        item: Id | None = None,
        top: int | None = None,
    ) -> Completion:
        """Rank the opinions of an aspect that could fill the [] in a text."""
        flags = {"aspect": aspect, "sentiment": sentiment, "user": user, "item": item, "top": top}
        return self._ask("complete", flags, Completion, text)

    def aspects(self, item: Id | None = None, *, min_mentions: int | None = None) -> AspectTree:
        """Return the tree of what reviewers speak of, in the category or of one item."""
        return self._ask("aspects", {"item": item, "min_mentions": min_mentions}, AspectTree)

    def evaluate(
        self, what: Literal["opinions", "sentiment", "explanations"], *, quiet: bool = False, **options: Any
    ) -> Report:
        """Score the model on its held-out reviews. The keywords are the flags of `seer eval WHAT`."""
        flags = {"model": self.path, **options} if what == "sentiment" else self._flags(options)
        return report(["eval", what], flags, quiet=quiet)

    def update(self, reviews: Tables | None = None, *, quiet: bool = False, **options: Any) -> Report:
        """Add reviews, the titles in `items` or the pair model of `delta`. The keywords are the flags of `seer update`."""
        return report(["update"], self._flags(options), tables=reviews, quiet=quiet)

    def forget(
        self, user: Id | EllipsisType = ..., item: Id | EllipsisType = ..., *, missing_ok: bool = False
    ) -> Report:
        """Erase a user, an item, or with both one review, for good."""
        # id_text refuses None, since a gap in the caller's data must not widen one review to a whole item.
        ids = {name: id_text(value) for name, value in (("user", user), ("item", item)) if value is not ...}
        return report(["forget"], {"model": self.path, "missing_ok": missing_ok, **ids}, quiet=True)

    def hide(self, item: Id, text: str, *, undo: bool = False) -> Report:
        """Take one sentence of an item down, or show it again."""
        return report(["hide"], {"model": self.path, "item": item, "text": text, "undo": undo}, quiet=True)

    @property
    def manifest(self) -> Report:
        """The model's `counts`, and the `settings` and `metrics` of its training."""
        return Report(msgspec.json.decode((self.path / "manifest.json").read_bytes()))

    @property
    def pid(self) -> int | None:
        """The id of the child process, if there is one now."""
        return self._child.pid

    def close(self) -> None:
        """End the child process. A later call starts another."""
        self._child.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __reduce__(self) -> tuple[type[Self], tuple[pathlib.Path, Path | None]]:
        return type(self), (self.path, self._onnxruntime)

    def __repr__(self) -> str:
        return f"seer.open({str(self.path)!r})"

    def _flags(self, options: Mapping[str, Any], **more: Any) -> dict[str, Any]:
        return {"model": self.path, "onnxruntime": self._onnxruntime, **options, **more}

    def _ask(self, name: str, options: Mapping[str, Any], result: type[T], text: str | None = None) -> T:
        """Run a quick command in the model's child. Its notices are in its result."""
        with command([name], self._flags(options, json=True), text=text, quiet=True) as call:
            return msgspec.json.decode(self._child.run(call), type=result)


def report(words: list[str], options: Mapping[str, Any], *, tables: Tables | None = None, quiet: bool) -> Report:
    """Run a long command in a process of its own."""
    with command(words, {**options, "json": True}, tables=tables, quiet=quiet) as call:
        return Report(msgspec.json.decode(run_once(call)))


def open(path: Path, *, onnxruntime: Path | None = None) -> Model:
    """Open the model folder that `train` wrote. `onnxruntime` names another library than the installed wheel's."""
    return Model(path, onnxruntime)
