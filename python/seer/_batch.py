"""Gathers the lines that `seer explain --batch` prints into columns."""

from typing import Any

import msgspec

from seer._results import Explanation, with_character_spans


class _Sentence(msgspec.Struct, gc=False):
    text: str
    aspect: str
    edited: bool


class _Line(msgspec.Struct, gc=False):
    """What the columns need of an explanation or a failure. Skipping the rest keeps up with the command."""

    personal: bool = False
    sentences: tuple[_Sentence, ...] = ()
    error: str | None = None


_lines = msgspec.json.Decoder(_Line)
_explanations = msgspec.json.Decoder(Explanation)


class Answers:
    """The answers so far."""

    def __init__(self, *, details: bool) -> None:
        self.lines: list[_Line] = []
        self._details: list[Explanation | None] | None = [] if details else None
        self._unfinished = b""

    def add(self, output: bytes) -> None:
        whole, _, self._unfinished = (self._unfinished + output).rpartition(b"\n")
        lines = _lines.decode_lines(whole)
        self.lines += lines
        if self._details is not None:
            self._details += [
                None if line.error else with_character_spans(_explanations.decode(text))
                for line, text in zip(lines, whole.splitlines(), strict=True)
            ]

    def columns(self) -> dict[str, tuple[type, list[Any]]]:
        lines = self.lines
        columns: dict[str, tuple[type, list[Any]]] = {
            "explanation": (str, [None if a.error else " ".join([s.text for s in a.sentences]) for a in lines]),
            "aspects": (list, [[s.aspect for s in a.sentences] for a in lines]),
            "personal": (bool, [a.personal for a in lines]),
            "edited": (bool, [any(s.edited for s in a.sentences) for a in lines]),
            "error": (str, [a.error for a in lines]),
        }
        if self._details is not None:
            columns["details"] = (object, self._details)
        return columns
