import datetime

import pytest

import seer

pd = pytest.importorskip("pandas")
pl = pytest.importorskip("polars")

USER, ITEM = "hana", "ridgeline-28"
both = pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame], ids=["pandas", "polars"])


@both
def test_a_frame_trains_the_same_model_as_its_file(train, frame, rows, model, tmp_path):
    for row in rows:
        row["unixReviewTime"] = datetime.datetime.fromtimestamp(row["unixReviewTime"], datetime.UTC)
        row["unused"] = [b"\xff"]
    with train(frame(rows), tmp_path / "m") as other:
        assert other.manifest.files == model.manifest.files


@both
def test_ids_stay_as_they_are(train, frame, rows, tmp_path):
    """The users are integers with a gap, which pandas makes floats. Items 007 and 7 differ."""
    users = {user: n + 1 for n, user in enumerate(dict.fromkeys(row["reviewerID"] for row in rows))}
    items = {ITEM: "007", next(row["asin"] for row in rows if row["asin"] != ITEM): "7"}
    for row in rows:
        row.update(reviewerID=users[row["reviewerID"]], asin=items.get(row["asin"], row["asin"]))
    rows[0]["reviewerID"] = None
    with train(frame(rows), tmp_path / "m") as model:
        padded, short = model.explain(str(users[USER]), "007"), model.explain(float(users[USER]), 7)
        assert padded.personal and short.personal and short.item == "7" and padded.text != short.text
        assert all("." not in s.reviewer for s in padded.sentences)
        pairs = frame({"user_id": [users[USER], users[USER], None], "item_id": ["007", "7", "7"]})
        answers = model.explain_all(pairs, details=True)
        assert list(answers["details"])[:2] == [padded, short]
        assert list(answers["personal"]) == [True, True, False]


@both
def test_explain_all_keeps_rows_and_columns(frame, model):
    pairs = frame({"who": [USER, "colin", USER] * 2000, "asin": [ITEM, ITEM, "gone"] * 2000, "error": range(6000)})
    with pytest.warns(UserWarning, match="2000 of 6000 requests failed"):
        answers = model.explain_all(pairs, columns={"user": "who"}, sentences=1)
    assert type(answers) is frame and list(pairs.columns) == ["who", "asin", "error"]
    assert list(answers["input_error"]) == list(range(6000))
    for row, user in ((0, USER), (5998, "colin")):
        one = model.explain(user, ITEM, sentences=1)
        assert answers["explanation"][row] == one.text
        assert list(answers["aspects"][row]) == [s.aspect for s in one.sentences]
    assert "is not in this model" in answers["error"][5999]


@both
def test_explain_all_of_nothing(frame, model):
    assert "explanation" in model.explain_all(frame({"user": [], "item": []})).columns


@both
def test_explain_all_refuses_what_is_wrong_with_every_row(frame, model):
    with pytest.raises(seer.Error, match="--columns user=NAME"):
        model.explain_all(frame({"a": [USER], "b": [ITEM]}))
    with pytest.raises(seer.UsageError, match="sentense"):
        model.explain_all(frame({"user": [USER], "item": [ITEM]}), sentense=2)
    assert not model.explain_all(frame({"item": [ITEM]}), columns={"user": None})["personal"][0]


def test_a_pandas_index_is_kept_and_read(model):
    pairs = pd.DataFrame({"item": [ITEM, ITEM]}, index=pd.Index([USER, USER], name="user"))
    answers = model.explain_all(pairs)
    assert answers.index.equals(pairs.index) and answers["personal"].all()


def test_a_large_integer_beside_floats_keeps_its_digits(model):
    pairs = pd.DataFrame({"user": pd.array([2**60 + 1, None], dtype="Int64"), "item": ITEM, "score": 0.5})
    assert [e.user for e in model.explain_all(pairs, details=True)["details"]] == [str(2**60 + 1), ""]
