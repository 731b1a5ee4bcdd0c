"""The package against the command: the same options, answers and errors."""

import dataclasses
import inspect
import json
import re
import subprocess
import sys
from datetime import timedelta
from importlib.metadata import version

import pytest

import seer

USER, ITEM = "hana", "ridgeline-28"


def flags(cli, command):
    names = re.findall(
        r"--([a-z-]+)", " ".join(re.findall(r"^   (--.*?)  ", cli(command, "--help").stdout, re.MULTILINE))
    )
    return {name.replace("-", "_") for name in names} - {"help", "json"}


def keywords(function):
    return {name.rstrip("_") for name in inspect.signature(function).parameters} - {"self"}


def test_every_flag_is_a_keyword(cli):
    assert flags(cli, "train") == keywords(seer.train) - {"reviews", "callback", "quiet"}
    of_open, of_batch_files = {"model", "onnxruntime"}, {"batch", "columns", "pass", "encoding"}
    assert flags(cli, "explain") - of_open - of_batch_files == keywords(seer.Model.explain)
    shared = set(seer.ExplainOptions.__annotations__)
    assert keywords(seer.Model.explain) - {"user", "item", "review", "reviews"} == shared
    assert (
        flags(cli, "recommend") - of_open - {"candidates_file"} == keywords(seer.Model.recommend) - {"options"} | shared
    )
    assert flags(cli, "complete") - of_open == keywords(seer.Model.complete) - {"text"}


def assert_holds(result, printed):
    """Check that a result has every key that the command printed, with the same value."""
    if isinstance(printed, dict):
        for key, value in printed.items():
            assert_holds(result[key], value)
    elif isinstance(printed, list):
        for ours, theirs in zip(result, printed, strict=True):
            assert_holds(ours, theirs)
    else:
        assert result == printed


@pytest.mark.parametrize(
    ("call", "args"),
    [
        (lambda m: m.explain(user=USER, item=ITEM), ["explain", "--user", USER, "--item", ITEM]),
        (
            lambda m: m.explain("nobody", ITEM, aspects="wings"),
            ["explain", "--user=nobody", "--item", ITEM, "--aspects=wings"],
        ),
        (
            lambda m: m.explain(USER, ITEM, aspects={"strap": 2, "price": 1}, sources=True, fill=False, time_limit=9),
            ["explain", "--user", USER, "--item", ITEM, "--aspects", "strap:2,price", "--sources"],
        ),
        (
            lambda m: m.explain(
                item=ITEM, substitute="paper", review=["-- The zipper is bad, sadly."], time_limit=timedelta(1)
            ),
            ["explain", "--item", ITEM, "--substitute=paper", "--review=-- The zipper is bad, sadly."],
        ),
        (
            lambda m: m.explain(item=ITEM, reviews=["The zipper is bad."]),
            ["explain", "--item", ITEM, "--review=The zipper is bad."],
        ),
        (lambda m: m.recommend(USER, top=2), ["recommend", "--user", USER, "--top=2"]),
        (
            lambda m: m.recommend(candidates=[ITEM, "gone"], reviews=[{"text": "The zipper is bad."}]),
            ["recommend", f"--candidates={ITEM},gone", "--review=The zipper is bad."],
        ),
        (lambda m: m.complete("- a [] strap", aspect="strap"), ["complete", "--aspect=strap", "--", "- a [] strap"]),
        (lambda m: m.aspects(ITEM), ["aspects", "--item", ITEM]),
    ],
)
def test_a_result_holds_what_the_command_prints(cli, model, call, args):
    printed = cli(args[0], "--json", "--model", model.path, *args[1:])
    assert_holds(dataclasses.asdict(call(model)), json.loads(printed.stdout))


def test_evaluate(cli, model):
    printed = json.loads(cli("eval", "opinions", "--json", "--model", model.path).stdout)
    assert model.evaluate("opinions").mrr == printed["mrr"] > 0
    assert model.evaluate("sentiment").auc > 0.5
    assert list(model.evaluate("explanations", methods=["seer"], on="validation").methods) == ["seer"]
    with pytest.raises(AttributeError, match="among .*mrr"):
        _ = model.evaluate("opinions").mmr


@pytest.mark.parametrize(
    ("options", "error"), [({"item": "gone"}, seer.UnknownItemError), ({"item": ITEM, "solver": "x"}, seer.UsageError)]
)
def test_an_error_has_the_commands_message(cli, model, options, error):
    pid = model.pid
    with pytest.raises(error) as raised:
        model.explain(**options)
    printed = cli("explain", "--model", model.path, *(f"--{name}={value}" for name, value in options.items()))
    assert printed.stderr == f"seer: {raised.value}\n"
    assert model.explain(USER, ITEM).sentences and model.pid == pid


def test_a_wrong_folder_fails_at_once(tmp_path):
    with pytest.raises(seer.Error, match="is not a model"):
        seer.open(tmp_path)


def test_the_wheels_onnxruntime_is_found(cli):
    expected = version("onnxruntime")
    assert seer.setup(encoder="none").version == expected
    found = json.loads(cli("setup", "--encoder=none", "--json").stdout)
    assert found["version"] == expected and "site-packages" in found["path"]


def test_the_module_runs_the_command():
    assert seer.__version__ in subprocess.check_output([sys.executable, "-m", "seer", "--version"], text=True)
