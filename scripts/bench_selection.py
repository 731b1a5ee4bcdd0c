"""Time `seer select` against HiGHS on one thread, side by side, tier by tier.

    python scripts/bench_selection.py "$SEER_DATA/selection/instances.jsonl.gz"

HiGHS gets the files of `seer select --write-lp`, with a gap of 0. Only solving is
timed on both sides: not building δ, which is reported apart, nor reading a file.
HiGHS is timed in CPU seconds and seer by the wall clock, each in a single run. The
exit status is 1 if an optimum is not proven or the two disagree on one.

Needs the highspy package.
"""

import argparse
import gzip
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import highspy

TOLERANCE = 1e-6
Record = dict[str, Any]


def read_tiers(path: Path) -> dict[str, list[str]]:
    """Return the lines of a file of instances, by their "tier"."""
    tiers: dict[str, list[str]] = {}
    with (gzip.open if path.suffix == ".gz" else open)(path, "rb") as file:
        for line in file.read().decode().split("\n"):
            if line.strip():
                tiers.setdefault(json.loads(line).get("tier", "all"), []).append(line)
    return tiers


def select(seer: str, lines: list[str], *flags: str) -> list[Record]:
    """Run seer select on one thread."""
    done = subprocess.run(
        [seer, "select", "-", *flags],
        input="\n".join(lines).encode(),
        stdout=subprocess.PIPE,
        env={**os.environ, "GOMAXPROCS": "1"},
        check=True,
    )
    return [json.loads(line) for line in done.stdout.splitlines()]


def highs(path: str) -> tuple[float, float]:
    """Return the optimum of an LP file, and the CPU seconds that HiGHS took."""
    solver = highspy.Highs()  # type: ignore[no-untyped-call, unused-ignore]
    solver.setOptionValue("output_flag", False)
    solver.setOptionValue("threads", 1)
    solver.setOptionValue("mip_rel_gap", 0.0)
    solver.readModel(path)
    start = time.process_time()
    solver.run()
    seconds = time.process_time() - start
    if solver.getModelStatus() != highspy.HighsModelStatus.kOptimal:
        sys.exit(f"{path}: HiGHS ended with {solver.getModelStatus()}")
    return solver.getObjectiveValue(), seconds


def total(records: list[Record], key: str) -> float:
    return sum(float(record[key]) for record in records)


def measure(seer: str, tier: str, lines: list[str]) -> bool:
    """Print one tier's row, and return whether every optimum was matched and proven."""
    exact = select(seer, lines)
    greedy = select(seer, lines, "--solver", "greedy")
    with tempfile.TemporaryDirectory() as folder:
        peer = [highs(r["lp"]) for r in select(seer, lines, "--write-lp", folder)]
    matched = sum(
        record["optimal"] and abs(record["cost"] - optimum) <= TOLERANCE
        for record, (optimum, _) in zip(exact, peer, strict=True)
    )
    ours, theirs = total(exact, "seconds"), sum(seconds for _, seconds in peer)
    excess = total(greedy, "cost") / sum(optimum for optimum, _ in peer) - 1
    print(
        f"| {tier} | {matched}/{len(lines)} | {theirs:.2f} s | {ours * 1e3:.1f} ms"
        f" | {theirs / ours:,.0f}× | {total(exact, 'delta_seconds') * 1e3:.1f} ms"
        f" | {total(greedy, 'seconds') * 1e3:.1f} ms | {excess:z.3%} |",
        flush=True,
    )
    return bool(matched == len(lines))


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("instances", type=Path)
    parser.add_argument("--seer", default="bin/seer", help="default: %(default)s")
    parser.add_argument("--tiers", help="such as small,medium (default: all)")
    args = parser.parse_args()
    tiers = read_tiers(args.instances)
    names = args.tiers.split(",") if args.tiers else list(tiers)
    if unknown := [name for name in names if name not in tiers]:
        parser.error(f"no tier {unknown[0]}; the file has {', '.join(tiers)}")
    print(
        "| tier | matched and proven | HiGHS | seer | ratio | building δ"
        " | greedy | greedy above the optimum |\n" + "|---" * 8 + "|"
    )
    results = [measure(args.seer, name, tiers[name]) for name in names]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
