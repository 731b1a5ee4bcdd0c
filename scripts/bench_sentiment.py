"""Train EFM and MTER on Amazon Toys with cornac and with seer, on one core, and compare them.

    OPENBLAS_NUM_THREADS=1 python scripts/bench_sentiment.py $SEER_DATA [--keep DIR]

It needs cornac, from PyPI, and Go. Both sides have the same ranks and iterations, and
learn from the same ratings and tuples. A time is the CPU time of the fit alone, from
data in memory. cornac's RMSE and NDCG@50 come from its own `rate` and `rank`. Its
models are also scored as seer imports them, which should give the same ranking.
"""

import argparse
import gzip
import json
import os
import re
import subprocess
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from typing import Any

import cornac
import numpy as np

ROOT = Path(__file__).resolve().parent.parent
DEPTH = 50
ARRAYS = {"efm": ("U1", "U2", "V", "H1", "H2"), "mter": ("U", "I", "A", "G1")}
COLUMNS = {
    "AUC": ("auc", 3),
    "within aspects": ("auc_within_aspects", 3),
    "RMSE": ("rmse", 3),
    "NDCG@50": ("ndcg_at_50", 4),
    "CPU seconds to train": ("cpu_seconds", 1),
}

Figures = dict[str, Any]  # by the JSON keys of `seer eval sentiment`
Ratings = list[tuple[str, str, float]]


def read_rows(path: Path) -> list[list[str]]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [line.rstrip("\n").split(",") for line in lines]


def read_ratings(path: Path) -> Ratings:
    return [(user, item, float(stars)) for user, item, stars, _ in read_rows(path)]


def read_train_set(toy: Path) -> Any:
    """Return the train ratings with their tuples. cornac drops those of other pairs."""
    train = cornac.data.Dataset.from_uir(read_ratings(toy / "ratings-train.txt.gz"))
    sentiment = cornac.data.SentimentModality(
        data=[
            (user, item, [text.split(":") for text in tuples])
            for user, item, *tuples in read_rows(toy / "tuples.txt.gz")
        ]
    )
    sentiment.build(train.uid_map, train.iid_map, train.dok_matrix)
    train.add_modalities(sentiment=sentiment)
    return train


def rmse(model: Any, test: Ratings) -> float:
    users, items = model.uid_map, model.iid_map
    errors = [
        model.rate(users.get(user, len(users)), items.get(item, len(items))) - stars
        for user, item, stars in test
    ]
    return float(np.sqrt(np.mean(np.square(errors))))


def ndcg(model: Any, train: Any, test: Ratings) -> float:
    """Rank all the known items but a user's train items, as seer's measure does."""
    relevant: dict[int, list[int]] = defaultdict(list)
    for user, item, _ in test:
        relevant[train.uid_map[user]].append(train.iid_map.get(item, -1))
    discounts = 1 / np.log2(np.arange(DEPTH) + 2)
    gains = []
    for index, items in relevant.items():
        unrated = np.delete(np.arange(train.num_items), train.user_data[index][0])
        top = model.rank(index, unrated, k=DEPTH)[0][:DEPTH]
        gains.append(np.isin(top, items) @ discounts / discounts[: len(items)].sum())
    return float(np.mean(gains))


def save(model: Any, kind: str, train: Any, folder: Path) -> None:
    """Write the folder that `seer train --import` reads."""
    folder.mkdir(parents=True, exist_ok=True)
    for name in ARRAYS[kind]:
        np.save(folder / name, getattr(model, name))
    for name, ids in (
        ("uid_map", train.uid_map),
        ("iid_map", train.iid_map),
        ("aspect_id_map", train.sentiment.aspect_id_map),
    ):
        (folder / name).write_text("".join(f"{k},{v}\n" for k, v in ids.items()))


def run_cornac(kind: str, iterations: int, toy: Path, folder: Path) -> Figures:
    """Train, score and save a model, unless the folder has it."""
    kept = folder / "figures.json"
    if not kept.exists():
        train = read_train_set(toy)
        test = read_ratings(toy / "ratings-test.txt.gz")
        # A seed also holds cornac to one thread.
        model = getattr(cornac.models, kind.upper())(max_iter=iterations, seed=1)
        started = time.process_time()
        model.fit(train)
        figures = {"cpu_seconds": time.process_time() - started}
        save(model, kind, train, folder)
        figures |= {"rmse": rmse(model, test), "ndcg_at_50": ndcg(model, train, test)}
        kept.write_text(json.dumps(figures))
    return dict(json.loads(kept.read_text()))


def run_go(data: Path, *args: str) -> str:
    env = os.environ | {"GOMAXPROCS": "1", "SEER_DATA": str(data)}
    return subprocess.check_output(["go", *args], cwd=ROOT, env=env, text=True)


def seer_scores(data: Path, *flags: str) -> Figures:
    files = [
        f"--ratings={data}/toy/ratings-train.txt.gz",
        f"--test-ratings={data}/toy/ratings-test.txt.gz",
        f"--tuples={data}/toy/tuples.txt.gz",
        f"--triples={data}/toy/triples-test.csv.gz",
    ]
    command = ["run", "./cmd/seer", "eval", "sentiment", "--json", *files, *flags]
    return dict(json.loads(run_go(data, *command)))


def seer_seconds(data: Path, kind: str, iterations: int) -> float:
    flags = ["-run=^$", f"-bench=Training/^{kind}$", f"-benchtime={iterations}x"]
    return float(
        re.findall(r"(\S+) cpu-s", run_go(data, "test", "./models", *flags))[0]
    )


def print_row(name: str, figures: Figures, ratio: str = "") -> None:
    cells = [
        f"{figures[key]:.{decimals}f}" if key in figures else ""
        for key, decimals in COLUMNS.values()
    ]
    print("|", " | ".join([name, *cells, ratio]), "|", flush=True)


def compare(data: Path, iterations: dict[str, int], work: Path) -> None:
    folders = {kind: work / f"{kind}-{n}" for kind, n in iterations.items()}
    peers = {
        kind: run_cornac(kind, n, data / "toy", folders[kind])
        for kind, n in iterations.items()
    }
    print("| |", " | ".join(COLUMNS), "| ratio |\n" + "|---" * (len(COLUMNS) + 2) + "|")
    for kind, n in iterations.items():
        ours = seer_scores(data, f"--sentiment={kind}", f"--iterations={n}")
        ours["cpu_seconds"] = seer_seconds(data, kind, n)
        ratio = peers[kind]["cpu_seconds"] / ours["cpu_seconds"]
        print_row(f"{kind.upper()}, {n:,} iterations", ours, f"{ratio:.0f}")
        print_row(f"cornac {cornac.__version__}", peers[kind])
        print_row("the same, imported", seer_scores(data, f"--import={folders[kind]}"))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path, help="the folder that has toy/")
    parser.add_argument("--efm", type=int, default=1000, help="EFM's iterations")
    parser.add_argument("--mter", type=int, default=38_000, help="MTER's iterations")
    parser.add_argument(
        "--keep",
        metavar="DIR",
        type=Path,
        help="keep cornac's models and figures here, and go on from them",
    )
    args = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="seer-bench-") as scratch:
        work = (args.keep or Path(scratch)).resolve()
        compare(args.data.resolve(), {"efm": args.efm, "mter": args.mter}, work)


if __name__ == "__main__":
    main()
