"""Time the Python package beside the command, on random pairs of a model's users and items.

    python python/bench.py MODEL REVIEWS.json.gz

REVIEWS is the Amazon file that MODEL was trained on. Each figure is the median of some rounds, in each
of which every contender opens the model afresh. CPU seconds add up Python's and its child's.
"""

import argparse
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pandas as pd
import polars as pl

import seer
from seer._binary import environment, find_binary


def seconds(work: Callable[[], object]) -> tuple[float, float]:
    """Return the wall and CPU seconds of some work, whose children must have ended when it returns."""
    before = os.times()
    work()
    after = os.times()
    return after.elapsed - before.elapsed, sum(after[:4]) - sum(before[:4])


def run_command(folder: str, batch: Path) -> None:
    args = [find_binary(), "explain", "--model", folder, "--batch", str(batch)]
    subprocess.run(args, stdout=subprocess.DEVNULL, env=environment(), check=True)


def explain_all(folder: str, pairs: pd.DataFrame | pl.DataFrame, details: bool = False) -> None:
    with seer.open(folder) as model:
        model.explain_all(pairs, details=details, quiet=True)


def compare_batches(folder: str, pairs: pd.DataFrame, rounds: int) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        batch = Path(scratch, "pairs.csv")
        pairs.to_csv(batch, index=False)
        contenders = {
            "seer explain --batch": partial(run_command, folder, batch),
            "explain_all, pandas": partial(explain_all, folder, pairs),
            "explain_all, Polars": partial(explain_all, folder, pl.DataFrame(pairs.to_dict("list"))),
            "explain_all, details": partial(explain_all, folder, pairs, details=True),
        }
        times = [[seconds(work) for work in contenders.values()] for _ in range(rounds)]
    medians = [[statistics.median(clock) for clock in zip(*runs)] for runs in zip(*times)]
    command_wall, command_cpu = medians[0]
    for name, (wall, cpu) in zip(contenders, medians):
        shares = f"{command_wall / wall:4.0%} of the command's rate, {command_cpu / cpu:4.0%} by CPU"
        print(f"{name:21} {len(pairs) / wall:7,.0f} pairs/s {cpu:6.2f} CPU s  {shares}")


def time_single_calls(folder: str, pairs: pd.DataFrame) -> None:
    requests, latencies = list(zip(pairs["user"], pairs["item"])), []

    def call_twice_each() -> None:
        with seer.open(folder) as model:
            for user, item in requests + requests:
                start = time.perf_counter()
                model.explain(user, item)
                latencies.append(1000 * (time.perf_counter() - start))

    _, cpu = seconds(call_twice_each)
    warm = statistics.quantiles(latencies[len(requests) :], n=100)
    print(f"one warm explain: median {warm[49]:.2f} ms, 99th percentile {warm[98]:.2f} ms")
    print(f"CPU a call, with the cold ones: {1000 * cpu / len(latencies):.2f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("model")
    parser.add_argument("reviews")
    parser.add_argument("--pairs", type=int, default=20_000)
    parser.add_argument("--rounds", type=int, default=5)
    args = parser.parse_args()

    reviews = pd.read_json(args.reviews, lines=True, dtype={"reviewerID": str, "asin": str})
    users = reviews["reviewerID"].sample(args.pairs, replace=True, random_state=1)
    items = reviews["asin"].sample(args.pairs, replace=True, random_state=2)
    pairs = pd.DataFrame({"user": users.tolist(), "item": items.tolist(), "score": 0.5})
    compare_batches(args.model, pairs, args.rounds)
    time_single_calls(args.model, pairs.head(2000))


if __name__ == "__main__":
    main()
