"""Time the training of seer's baseline networks beside the same ones in PyTorch.

A package's BenchmarkTraining runs first, and writes out its weights and batches.
PyTorch loads those, must give the same loss, and is then timed on the same batches.
Its tensors are ready-made, while seer lays out its own. Both have one thread, and
the time is the CPU's.

With SEER_DATA set the sentences are the music profile's, and otherwise made up.
"""

import argparse
import importlib
import json
import math
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import torch
from bench_network import ROOT, TOLERANCE, rate

# Each network's Go package. The module torch_NAME has it in PyTorch, as Network.
PEERS = {
    "att2seq": "./internal/generate",
    "esim": "./internal/pairs",
}


def seer_rate(name: str, seconds: float, folder: Path) -> float:
    """Return Go's examples a CPU second, and have it write its workload."""
    flags = ["-bench=^BenchmarkTraining$", f"-benchtime={seconds}s", "-cpu=1"]
    command = ["go", "test", PEERS[name], "-run=^$", *flags, f"-workload={folder}"]
    done = subprocess.run(
        command, cwd=ROOT, stdout=subprocess.PIPE, text=True, check=False
    )
    found = re.search(r"([\d.]+) examples/s", done.stdout)
    if done.returncode != 0 or not found:
        sys.exit(f"{name} failed in Go:\n{done.stdout}")
    return float(found[1])


def torch_rate(name: str, seconds: float, workload: dict[str, Any]) -> float:
    """Return PyTorch's examples a CPU second. Stop unless its network is seer's."""
    weights = {
        key: torch.tensor(m["Data"], dtype=torch.float32).view(m["Rows"], m["Cols"])
        for key, m in workload["Weights"].items()
    }
    module = importlib.import_module(f"torch_{name}")
    network = module.Network(weights, workload["Settings"])
    batches = [network.tensors(batch) for batch in workload["Batches"]]
    with torch.no_grad():
        loss = float(network.eval().loss(batches[0]))
    if not math.isclose(loss, workload["Loss"], rel_tol=TOLERANCE):
        sys.exit(f"{name}: PyTorch's loss is {loss}, and seer's {workload['Loss']}")
    optimiser = network.train().optimiser()

    def step(batch: object) -> None:
        optimiser.zero_grad()
        network.loss(batch).backward()
        optimiser.step()

    batch_size: float = workload["Examples"] / len(batches)
    return batch_size * rate(step, batches, seconds, time.process_time)


def main() -> None:
    """Print a row for each network."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--networks", nargs="+", choices=PEERS, default=list(PEERS))
    parser.add_argument("--seconds", type=float, default=3, help="to time each for")
    args = parser.parse_args()
    torch.set_flush_denormal(True)
    torch.set_num_threads(1)
    print(f"examples a CPU second in training, beside PyTorch {torch.__version__}")
    print(f"{'network':12}{'seer':>8}{'PyTorch':>9}  ratio")
    with tempfile.TemporaryDirectory() as scratch:
        for name in args.networks:
            ours = seer_rate(name, args.seconds, Path(scratch))
            workload = json.loads(Path(scratch, f"{name}.json").read_text())
            theirs = torch_rate(name, args.seconds, workload)
            print(f"{name:12}{ours:8.0f}{theirs:9.0f}{ours / theirs:7.2f}", flush=True)


if __name__ == "__main__":
    main()
