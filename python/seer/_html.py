"""How results show themselves in a notebook. All that comes from reviews passes through _text."""

from __future__ import annotations

import html
from itertools import pairwise
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from seer._results import AspectTree, Explanation, Ranking, Sentence

# Colours are translucent, so that they suit light and dark themes.
_OPINION_COLOURS = {1: "rgba(46,160,67,.3)", -1: "rgba(248,81,73,.3)", 0: "rgba(128,128,128,.25)"}
_VERDICTS = {1: "praise", -1: "complaint", 0: "description"}


def _text(value: str) -> str:
    return f"<bdi>{html.escape(value)}</bdi>"


def _name(aspect: str) -> str:
    return _text(aspect.replace("_", " "))


def _note(markup: str) -> str:
    return f'<div style="font-size:85%;opacity:.75">{markup}</div>'


def _block(markup: str) -> str:
    """Keep MathJax out, which would set the text between two prices as a formula."""
    return f'<div class="tex2jax_ignore mathjax_ignore" style="text-align:left">{markup}</div>'


def _marked(s: Sentence) -> str:
    """Return the text with its aspect in bold, its opinion coloured and an edit underlined. They may overlap."""
    pieces = []
    for start, end in pairwise(sorted({0, len(s.text), *s.aspect_span, *s.opinion_span})):
        piece = html.escape(s.text[start:end])
        if start in range(*s.aspect_span):
            piece = f'<b title="aspect">{piece}</b>'
        if start in range(*s.opinion_span):
            if s.edited:
                piece = f'<ins title="edited">{piece}</ins>'
            style = f"color:inherit;background:{_OPINION_COLOURS[s.sentiment]}"
            piece = f'<mark title="{_VERDICTS[s.sentiment]}" style="{style}">{piece}</mark>'
        pieces.append(piece)
    return f"<bdi>{''.join(pieces)}</bdi>"


def _sentence(s: Sentence) -> str:
    author = f"reviewer {_text(s.reviewer)}" if s.reviewer else "an anonymous reviewer"
    credit = f"adapted from {author}" if s.edited else author
    notes = [f"{_name(s.aspect)} · {credit} · support {s.support} · confidence {s.confidence:.2f}"]
    if s.edited:
        notes.append(f"edited from: {_text(s.original)}")
    if s.source:
        notes.append(f"in the review: {_text(s.source.before)}«{_text(s.original)}»{_text(s.source.after)}")
    return f'<div style="margin:.5em 0">{_marked(s)}{"".join(map(_note, notes))}</div>'


def explanation(e: Explanation) -> str:
    heading = f"<b>{_text(e.title or e.item)}</b>" + (f" for {_text(e.user)}" if e.user else "")
    notes = [
        f"{_name(a.name)}: {a.positive} praise, {a.negative} complain, predicted {a.predicted:+.2f}" for a in e.aspects
    ]
    if e.unmet:
        notes.append("unmet, for want of sentences: " + ", ".join(map(_name, e.unmet)))
    notes += map(_text, e.notices)
    body = "".join(map(_sentence, e.sentences)) or "<p>No sentence to show.</p>"
    return _block(heading + body + "".join(map(_note, notes)))


def ranking(r: Ranking) -> str:
    items = "".join(f'<li style="margin-bottom:1em">{explanation(each.explanation)}</li>' for each in r.items)
    return f"<ol>{items}</ol>" if items else "<p>No item to recommend.</p>"


def tree(root: AspectTree) -> str:
    def branch(node: AspectTree) -> str:
        line = f"<b>{_name(node.name)}</b> {node.mentions} mentions, {node.sentiment:+.2f}"
        if not node.children:
            return f"<div>{line}</div>"
        below = f'<div style="margin-left:1.5em">{"".join(map(branch, node.children))}</div>'
        return f"<details{' open' if node is root else ''}><summary>{line}</summary>{below}</details>"

    return _block(branch(root))
