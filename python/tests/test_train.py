import dataclasses
import os

import pytest

import seer


def test_the_callback_gets_each_epoch(train, reviews_file, tmp_path, capsys):
    epochs = []
    with train(
        reviews_file, tmp_path / "m", callback=epochs.append, quiet=False, split=(8, 1, 1), dropout=0.0
    ) as model:
        assert [dataclasses.asdict(e) for e in epochs] == model.manifest.json["metrics"]["network"]["curve"]
        assert model.manifest.settings.network.dropout == 0
    assert [e.epoch for e in epochs] == [1, 2]
    assert "network, epoch 2: loss" in capsys.readouterr().err


def raising(exception):
    def callback(epoch):
        if epoch.epoch == 2:
            raise exception

    return callback


def test_a_callback_that_raises_leaves_nothing(train, reviews_file, tmp_path):
    with pytest.raises(TimeoutError):
        train(reviews_file, tmp_path / "m", callback=raising(TimeoutError))
    assert os.listdir(tmp_path) == []


def test_a_callback_that_raises_keeps_the_older_model(train, reviews_file, model):
    before = model.manifest
    with pytest.raises(TimeoutError):
        train(reviews_file, model.path, callback=raising(TimeoutError), seed=2)
    assert model.manifest == before


def test_training_resumes_after_ctrl_c(train, reviews_file, tmp_path):
    with pytest.raises(KeyboardInterrupt):
        train(reviews_file, tmp_path / "m", callback=raising(KeyboardInterrupt))
    assert not (tmp_path / "m").exists()
    epochs = []
    train(reviews_file, tmp_path / "m", callback=epochs.append, resume=True, epochs=3).close()
    assert [e.epoch for e in epochs] == [3]


def test_several_tables_and_titles(train, rows, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    titles = [{"sku": "ridgeline-28", "label": "Ridgeline 28"}]
    with train([rows[:100], rows[100:]], "m", items=titles, item_columns={"title": "label"}) as model:
        monkeypatch.chdir("/")
        assert model.manifest.counts.reviews == len(rows)
        assert model.explain(item="ridgeline-28").title == "Ridgeline 28"


def test_a_bad_row_is_named(train, rows, tmp_path):
    rows[40]["overall"] = "five"
    with pytest.raises(seer.Error, match=':41: .*"five"'):
        train(rows, tmp_path / "m")
    assert os.listdir(tmp_path) == []
