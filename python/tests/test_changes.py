"""One Model answers from the folder's state after each change."""

import pytest

import seer

USER, ITEM = "hana", "ridgeline-28"


def test_update_and_forget(model):
    pid = model.pid
    review = {"user": "007", "item": 7, "rating": 5, "text": "The straps are very comfortable."}
    assert model.update([review]).added == 1
    assert model.explain(USER, 7).sentences[0].reviewer == "007"
    assert model.forget(user="007").erased == 1
    with pytest.raises(seer.UnknownItemError):
        model.explain(USER, 7)
    assert model.pid == pid


def test_a_missing_id_does_not_widen_what_is_forgotten(model):
    for gap in (None, float("nan"), ""):
        with pytest.raises(seer.UsageError):
            model.forget(user=gap, item=ITEM)
    assert model.explain(USER, ITEM).sentences


def test_hide(model):
    before = model.explain(USER, ITEM)
    text = before.sentences[0].original
    model.hide(ITEM, text)
    assert text not in [s.original for s in model.explain(USER, ITEM).sentences]
    model.hide(ITEM, text, undo=True)
    assert model.explain(USER, ITEM) == before


def test_a_change_by_another_process(cli, model):
    assert model.explain(USER, ITEM).personal
    assert cli("forget", "--model", model.path, "--user", USER).returncode == 0
    assert not model.explain(USER, ITEM).personal
