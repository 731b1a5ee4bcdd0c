"""How results show themselves."""

import dataclasses
import re
import sys

from seer._console import Console

ITEM = "ridgeline-28"
MARKUP = '<img src=x onerror="alert(1)">'


def test_spans_slice_text_that_is_not_ascii(train, rows, tmp_path):
    rows.insert(0, {**rows[0], "asin": "new", "reviewText": "At the café the straps were very comfortable."})
    with train(rows, tmp_path / "m") as model:
        explanation = model.explain(item="new", aspects="strap")
    [s] = explanation.sentences
    assert "é" in s.text
    assert (s.text[slice(*s.aspect_span)], s.text[slice(*s.opinion_span)]) == ("straps", "comfortable")
    assert re.search(r"<b [^>]*>straps</b> were very <mark [^>]*>comfortable</mark>", explanation._repr_html_())


def with_markup(value):
    """Return a result with markup in every string."""
    if dataclasses.is_dataclass(value):
        return type(value)(**{f.name: with_markup(getattr(value, f.name)) for f in dataclasses.fields(value)})
    if isinstance(value, list):
        return [with_markup(each) for each in value]
    if isinstance(value, dict):
        return {MARKUP: 1}
    return MARKUP + value + MARKUP if isinstance(value, str) else value


def test_no_text_becomes_markup(model):
    ranking = model.recommend("a stranger", sources=True)
    ranking[0].explanation.sentences[0].edited = True
    for result in (ranking, model.aspects()):
        page = with_markup(result)._repr_html_()
        assert "&lt;img" in page and "<img" not in page


def test_an_edit_is_marked_and_is_not_its_authors_quote(model):
    explanation = model.explain("hana", ITEM, sentences=1, substitute="off")
    assert not re.search("<ins|adapted", explanation._repr_html_())
    [s] = explanation.sentences
    s.edited, s.original = True, "As it was."
    page = explanation._repr_html_()
    assert re.search(f"<ins[^>]*>{s.text[slice(*s.opinion_span)]}</ins>", page)
    assert "adapted from reviewer" in page and "· reviewer" not in page and "As it was." in page


def test_progress_is_redrawn_in_a_notebook(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "ipykernel", None)
    console = Console()
    console.show("10%", transient=True)
    console.show("ok", transient=False)
    assert capsys.readouterr().err == "10%\r   \rok\n"
