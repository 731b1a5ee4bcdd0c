"""Check that nothing that happens to `seer train` costs the model that was there.

    python3 scripts/crash.py bin/seer REVIEWS [--kills 50] [--small-disk DIR]

It kills runs at random moments, starts two on one folder, and takes away the
right to write and the room to. REVIEWS should train in a second or two, so that
some kills land while the model is being written. DIR is an empty folder on a
file system of its own, which the script fills up.
"""

import argparse
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

NOBODY = 65534


@dataclass
class Seer:
    """The program, and the reviews that it trains on."""

    program: str
    reviews: str

    def start(
        self, out: Path, seed: int, user: int | None = None
    ) -> subprocess.Popen[str]:
        flags = ["--out", str(out), "--seed", str(seed), "--epochs", "1"]
        return subprocess.Popen(
            [self.program, "train", self.reviews, *flags],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
            user=user,
        )

    def train(self, out: Path, seed: int) -> None:
        require(*self.ended(self.start(out, seed), status=0))

    def ended(self, run: subprocess.Popen[str], status: int) -> tuple[bool, str]:
        """Wait for a run; return whether it had the status, and its last line."""
        said = run.communicate()[1].strip().rpartition("\n")[2]
        return run.returncode == status, said

    def seed(self, model: Path) -> int:
        """Return the seed of a model, having read and verified all of it."""
        command = [self.program, "verify", "--model", str(model), "--json"]
        return int(json.loads(subprocess.check_output(command))["seed"])


def require(condition: bool, message: str) -> None:
    if not condition:
        sys.exit(f"FAILED: {message}")


def kill_runs(seer: Seer, model: Path, kills: int) -> None:
    started = time.monotonic()
    seer.train(model, seed=0)
    seconds, old = time.monotonic() - started, 0
    moments, found = random.Random(1), Counter[str]()
    for seed in range(1, kills + 1):
        run = seer.start(model, seed)
        time.sleep(moments.uniform(0, 1.1 * seconds))
        run.kill()
        run.communicate()
        writing = any(model.glob(".seer-staging/*"))
        now = seer.seed(model)
        require(now in (old, seed), f"the folder has the model of seed {now}")
        found[
            "new" if now == seed else "old, killed while writing" if writing else "old"
        ] += 1
        old = now
    print(f"{kills} kills, and a whole model after each: {dict(found)}")


def race_two_runs(seer: Seer, model: Path) -> None:
    runs = {seed: seer.start(model, seed) for seed in (101, 102)}
    ends = {seed: seer.ended(run, status=0) for seed, run in runs.items()}
    winners = [seed for seed, (done, _) in ends.items() if done]
    require(winners == [seer.seed(model)], f"two runs ended so: {ends}")
    print("two runs:", next(said for done, said in ends.values() if not done))


def forbid_writing(seer: Seer, model: Path) -> None:
    old = seer.seed(model)
    model.parent.chmod(0o777)
    model.chmod(0o555)
    run = seer.start(model, old + 1, user=NOBODY if os.geteuid() == 0 else None)
    refused, said = seer.ended(run, status=1)
    model.chmod(0o755)
    require(refused and seer.seed(model) == old, said)
    print("a read-only folder:", said)


def fill_disk(seer: Seer, disk: Path) -> None:
    """Leave a run more and more room, until it has enough."""
    model, filler = disk / "m", disk / "filler"
    seer.train(model, seed=0)
    step = sum(file.stat().st_size for file in model.iterdir()) // 2
    for room in range(0, shutil.disk_usage(disk).free, step):
        filler.unlink(missing_ok=True)
        shutil.rmtree(disk / "m.seer-partial", ignore_errors=True)
        filler.write_bytes(bytes(shutil.disk_usage(disk).free - room))
        refused, said = seer.ended(seer.start(model, seed=1), status=1)
        require(seer.seed(model) == (0 if refused else 1), said)
        if not refused:
            return
        print(f"{room} bytes free:", said)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("program")
    parser.add_argument("reviews")
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--small-disk", type=Path, metavar="DIR")
    args = parser.parse_args()
    seer = Seer(args.program, args.reviews)
    with tempfile.TemporaryDirectory() as scratch:
        model = Path(scratch, "m")
        kill_runs(seer, model, args.kills)
        race_two_runs(seer, model)
        forbid_writing(seer, model)
    if args.small_disk:
        fill_disk(seer, args.small_disk)


if __name__ == "__main__":
    main()
