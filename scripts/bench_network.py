"""Time seer's networks beside the same ones in PyTorch, and print the ratios.

Go's BenchmarkNetwork runs first, and writes out its weights and sentences. PyTorch
loads those, must give the same scores, and is then timed on the same batches. It
gets the faster of padded and packed sequences. Where it starts from ids its tensors
are ready-made, while seer lays out its own. Where both start from text both cut it
into tokens, and seer also applies its priors.

With SEER_DATA set the sentences are the music profile's, and otherwise made up.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from torch_asc2v import ASC2V, Batch, Sentence, slot_batch, token_batch

ROOT = Path(__file__).resolve().parent.parent
TOLERANCE = 1e-4
TOP = 10
TOKEN = re.compile(r"n't|'\w+|\w+|\S")
TASKS = {
    "train": "training",
    "top1": "top 10 of one text",
    "top256": "top 10 of 256 texts",
    "scores256": "scores of 256, from ids",
}


def seer_rate(program: Path, name: str, seconds: float, folder: Path) -> float:
    """Return the sentences a second of one of Go's benchmarks."""
    pattern = "/".join(f"^{part}$" for part in f"BenchmarkNetwork/{name}".split("/"))
    flags = [f"-test.bench={pattern}", f"-test.benchtime={seconds}s"]
    command = [str(program), "-test.run=^$", *flags, f"-workload={folder}"]
    done = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
    found = re.search(r"([\d.]+) sentences/s", done.stdout)
    if done.returncode != 0 or not found:
        sys.exit(f"{name} failed in Go:\n{done.stdout}")
    return float(found[1])


def rate(
    step: Callable[[Any], object],
    batches: list[Any],
    seconds: float,
    clock: Callable[[], float] = time.perf_counter,
) -> float:
    """Return the batches a second over whole passes, after one to warm up."""
    for batch in batches:
        step(batch)
    start, done = clock(), 0
    while done == 0 or clock() - start < seconds:
        for batch in batches:
            step(batch)
        done += len(batches)
    return done / (clock() - start)


def check_scores(network: ASC2V, workload: dict[str, Any]) -> None:
    """Stop unless PyTorch's network is seer's."""
    want = torch.tensor(workload["Scores"])
    batch = slot_batch(workload["Queries"][: len(want)], workload["Settings"]["window"])
    with torch.inference_mode():
        gap = float((network.eval().scores(batch) - want).abs().max())
    if not gap < TOLERANCE:
        sys.exit(f"PyTorch's scores differ from seer's by {gap}")


class Peer:
    """PyTorch on the workload of one recipe."""

    def __init__(self, files: Path):
        self.workload = json.loads(files.with_suffix(".json").read_text())
        self.settings = self.workload["Settings"]
        counts = self.workload["Counts"]
        self.network = ASC2V(files.with_suffix(".onnx"), self.settings, counts)
        self.optimiser = self.network.optimiser(self.settings)
        self.ids = {word: i for i, word in enumerate(self.workload["Words"])}
        check_scores(self.network, self.workload)

    def learn(self, batch: Batch) -> None:
        """Take a training step."""
        self.optimiser.zero_grad()
        torch.autograd.backward(self.network.loss(batch))
        self.optimiser.step()

    def score(self, batch: Batch) -> Tensor:
        """Score the opinions for ready tensors."""
        with torch.inference_mode():
            return self.network.logits(batch)

    def top(self, queries: list[tuple[list[str], Sentence]]) -> None:
        """Find the best opinions for texts."""
        sentences = []
        for sides, query in queries:
            left, right = (
                [self.ids.get(word, 0) for word in TOKEN.findall(side.lower())]
                for side in sides
            )
            sentences.append(query | {"Tokens": [*left, 0, *right], "Slot": len(left)})
        self.score(slot_batch(sentences, self.settings["window"])).topk(TOP)

    def rate(self, task: str, seconds: float) -> float:
        """Return the sentences a second at a task."""
        w, window = self.workload, self.settings["window"]
        self.network.train(task == "train")
        step: Callable[[Any], object]
        batches: list[Any]
        if task == "train":
            step, size = self.learn, self.settings["batch"]
            if self.network.paper:  # a batch has one length, so none is packed
                batches = [token_batch(batch) for batch in w["Batches"]]
                return float(size * rate(step, batches, seconds))
            batches = [slot_batch(batch, window) for batch in w["Batches"]]
        elif task == "scores256":
            step, size = self.score, len(w["Queries"])
            batches = [slot_batch(w["Queries"], window)]
        else:
            step, size = self.top, int(task.removeprefix("top"))
            queries = list(zip(w["Texts"], w["Queries"], strict=True))
            batches = [queries[i : i + size] for i in range(0, len(queries), size)]
        rates = []
        for packed in (False, True):
            self.network.packed = packed
            rates.append(rate(step, batches, seconds))
        return float(size * max(rates))


def main() -> None:
    """Print a row for each recipe, number of threads and task."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--recipes", nargs="+", default=["fast", "paper"])
    parser.add_argument("--threads", nargs="+", type=int, default=[1, 2])
    parser.add_argument("--tasks", nargs="+", choices=TASKS, default=list(TASKS))
    parser.add_argument("--seconds", type=float, default=3, help="to time each for")
    parser.add_argument("--program", type=Path, help="from `go test -c ./train`")
    args = parser.parse_args()
    torch.set_flush_denormal(True)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        program = args.program or folder / "train.test"
        if not args.program:
            build = ["go", "test", "-c", "-o", str(program), "./train"]
            subprocess.run(build, cwd=ROOT, check=True)
        print(f"sentences a second, beside PyTorch {torch.__version__}")
        print(f"{'recipe':8}{'threads':9}{'task':24}{'seer':>8}{'PyTorch':>9}  ratio")
        for recipe in args.recipes:
            for threads in args.threads:
                torch.set_num_threads(threads)
                for task in args.tasks:
                    name = f"{recipe}/threads={threads}/{task}"
                    ours = seer_rate(program, name, args.seconds, folder)
                    theirs = Peer(folder / recipe).rate(task, args.seconds)
                    row = f"{recipe:8}{threads:<9}{TASKS[task]:24}{ours:8.0f}"
                    print(f"{row}{theirs:9.0f}{ours / theirs:7.2f}", flush=True)


if __name__ == "__main__":
    main()
