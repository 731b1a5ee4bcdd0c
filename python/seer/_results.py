"""What the commands answer. Fields have the names of their JSON keys, which the manual defines."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from seer import _html


@dataclass(slots=True, kw_only=True)
class Source:
    """The review around a sentence."""

    before: str
    after: str
    rating: float | None = None


@dataclass(slots=True, kw_only=True)
class Sentence:
    """One sentence of an explanation. If it is edited, it must not be shown as its reviewer's quote."""

    text: str
    original: str
    edited: bool
    attested_by: list[str] = field(default_factory=list)
    confidence: float
    support: int
    aspect: str
    via: str
    about: str
    opinion: str
    original_opinion: str
    sentiment: int
    aspect_span: tuple[int, int]
    """A slice of `text`, in characters. It is empty where the place is not known."""
    opinion_span: tuple[int, int]
    reviewer: str
    review: int
    source: Source | None = None


@dataclass(slots=True, kw_only=True)
class Aspect:
    """One aspect of the demand, and what reviewers made of it."""

    name: str
    demand: int
    predicted: float
    positive: int
    negative: int
    withheld: int = 0


@dataclass(slots=True, kw_only=True)
class Cost:
    """The selection's cost, in its parts."""

    coherence: float
    representation: float
    sentences: float


@dataclass(slots=True, kw_only=True)
class Explanation:
    """The sentences chosen for one user about one item, with the evidence for them."""

    user: str
    item: str
    title: str | None = None
    personal: bool
    understood: list[str] = field(default_factory=list)
    sentences: list[Sentence]
    aspects: list[Aspect]
    unmet: dict[str, int]
    cost: Cost
    optimal: bool
    gap: float
    notices: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        """The sentences as one paragraph."""
        return " ".join(sentence.text for sentence in self.sentences)

    def __str__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        return _html.explanation(self)


def with_character_spans(explanation: Explanation) -> Explanation:
    """Convert the spans of a newly decoded explanation, which count bytes, to what Python slices by."""
    for s in explanation.sentences:
        if not s.text.isascii():
            data = s.text.encode()
            a, b, c, d = (len(data[:end].decode(errors="ignore")) for end in (*s.aspect_span, *s.opinion_span))
            s.aspect_span, s.opinion_span = (a, b), (c, d)
    return explanation


@dataclass(slots=True, kw_only=True)
class Recommendation:
    """An item for a user."""

    item: str
    title: str | None = None
    score: float
    rating: float | None = None
    explanation: Explanation


@dataclass(slots=True, kw_only=True)
class Ranking:
    """The recommended items, the best first, and the candidates that were left out. It reads as a list of the former."""

    user: str
    items: list[Recommendation]
    unknown: list[str] = field(default_factory=list)
    reviewed: list[str] = field(default_factory=list)

    def __iter__(self) -> Iterator[Recommendation]:
        return iter(self.items)

    def __len__(self) -> int:
        return len(self.items)

    def __getitem__(self, index: int) -> Recommendation:
        return self.items[index]

    def _repr_html_(self) -> str:
        return _html.ranking(self)


@dataclass(slots=True, kw_only=True)
class Opinion:
    """A word for a blank, and its probability."""

    word: str
    score: float


@dataclass(slots=True, kw_only=True)
class Completion:
    """The opinions that could fill a blank, the best first."""

    opinions: list[Opinion]
    sentiment: float
    notices: list[str] = field(default_factory=list)


@dataclass(slots=True, kw_only=True)
class AspectTree:
    """An aspect with its counts, and the aspects under it."""

    name: str
    synonyms: list[str] = field(default_factory=list)
    basis: str | None = None
    unsure: bool = False
    own: int
    mentions: int
    positive: int
    negative: int
    sentiment: float
    example: str | None = None
    children: list[AspectTree] = field(default_factory=list)

    def walk(self) -> Iterator[AspectTree]:
        """Yield this node and all below it, each before its children."""
        yield self
        for child in self.children:
            yield from child.walk()

    def _repr_html_(self) -> str:
        return _html.tree(self)


@dataclass(slots=True, kw_only=True)
class Epoch:
    """The mean loss of one epoch, and the network's scores on validation, which are 0 without any."""

    epoch: int
    loss: float
    mrr: float
    recall_at_10: float


@dataclass(slots=True)
class Report:
    """A command's JSON, whose keys are attributes: `report.mrr`, or `report.methods["seer-paper"].coverage`."""

    json: dict[str, Any]

    def __getitem__(self, key: str) -> Any:
        return _with_attributes(self.json[key])

    def __getattr__(self, key: str) -> Any:
        if key == "json" or key.startswith("_"):  # as when it is being unpickled
            raise AttributeError(key)
        if key not in self.json:
            raise AttributeError(f"there is no {key!r} among {', '.join(self.json)}")
        return self[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self.json)

    def __dir__(self) -> list[str]:
        return ["json", *self.json]


def _with_attributes(value: Any) -> Any:
    if isinstance(value, list):
        return [_with_attributes(each) for each in value]
    return Report(value) if isinstance(value, dict) else value
