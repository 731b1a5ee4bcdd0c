"""The tests run on the installed package, with its real binary. They need Go only for the sample reviews."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import seer


@pytest.fixture(scope="session")
def reviews_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("sample") / "reviews.jsonl"
    path.write_bytes(subprocess.check_output(["go", "run", "./scripts/sample"], cwd=Path(__file__).parents[2]))
    return path


@pytest.fixture
def rows(reviews_file):
    return [json.loads(line) for line in reviews_file.read_text().splitlines()]


@pytest.fixture(scope="session")
def train():
    return lambda *args, **options: seer.train(*args, **{"encoder": "none", "epochs": 2, "quiet": True, **options})


@pytest.fixture(scope="session")
def folder(train, reviews_file, tmp_path_factory):
    with train(reviews_file, tmp_path_factory.mktemp("model") / "m") as model:
        return model.path


@pytest.fixture
def model(folder, tmp_path):
    """A model of the sample, which the test may change."""
    with seer.open(shutil.copytree(folder, tmp_path / "copy")) as model:
        yield model


@pytest.fixture(scope="session")
def cli():
    """Runs the `seer` that pip put on the path, with no variable to help it."""

    def run(*args):
        binary = Path(sys.executable).with_name("seer")
        return subprocess.run([binary, *map(str, args)], capture_output=True, text=True, env={}, check=False)

    return run
