"""Time `seer train` on large inputs, stage by stage, beside the first release.

    python scripts/bench_train.py REVIEWS [--sizes 200000 1000000] [--only PART ...]

The inputs are made from REVIEWS by scripts/mixreviews. Every time is by the clock, so the machine should be idle. The parts:

    release   `--encoder none` at each size, by this tree and by commit 37b4402
    rules     the same, by this tree alone
    encoder   the largest size, with the encoder
    threads   an epoch of the network on one thread and on two
    commands  the other commands, on the largest model of `release` or `rules`
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import time
import urllib.request
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
RELEASE = "37b4402"
# Each stage ends with the last line of the log that starts so. What follows them all is "writing".
STAGES = {
    "reading": "split ",
    "extraction": "extraction: ",
    "aspects": "implied aspects: ",
    "sentiment": "sentiment: calibrated",
    "network": "network: epoch",
}
THREADS_REVIEWS = 100_000


@dataclass
class Run:
    """A finished process."""

    lines: list[
        tuple[float, str]
    ]  # of its output, each with the seconds since its start
    seconds: float
    cpu_seconds: float
    megabytes: float

    def time_of(self, start: str) -> float:
        """Return when the last line that starts so was written."""
        return max(seconds for seconds, line in self.lines if line.startswith(start))


def run(*command: str | Path) -> Run:
    """Run a command, and exit if it fails."""
    start = time.monotonic()
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as child:
        assert child.stdout is not None
        lines = [(time.monotonic() - start, line.rstrip()) for line in child.stdout]
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode:
        sys.exit(
            "\n".join(
                [
                    f"{' '.join(map(str, command))} failed:",
                    *(line for _, line in lines[-10:]),
                ]
            )
        )
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Run(
        lines, time.monotonic() - start, usage.ru_utime + usage.ru_stime, peak / 1e6
    )


def row(*cells: object) -> None:
    """Print a row of a Markdown table."""
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def header(*names: str) -> None:
    """Start a Markdown table."""
    print()
    row(*names)
    row(*["---"] * len(names))


class Bench:
    """The programs, inputs and models of one run, in a folder."""

    def __init__(self, reviews: Path, folder: Path) -> None:
        self.reviews, self.folder, self.seer = (
            reviews.resolve(),
            folder,
            folder / "seer",
        )
        subprocess.run(
            ["go", "build", "-o", folder, "./cmd/seer", "./scripts/mixreviews"],
            cwd=ROOT,
            check=True,
        )

    def release(self) -> Path:
        """Return the first release's binary."""
        binary, source = self.folder / "seer-release", self.folder / "release"
        if not binary.exists():
            source.mkdir(exist_ok=True)
            archive = subprocess.run(
                ["git", "archive", RELEASE], cwd=ROOT, check=True, capture_output=True
            ).stdout
            subprocess.run(["tar", "-x"], cwd=source, input=archive, check=True)
            subprocess.run(
                ["go", "build", "-o", binary, "./cmd/seer"], cwd=source, check=True
            )
        return binary

    def input(self, size: int) -> Path:
        """Return a file of so many reviews."""
        path = self.folder / f"{size}.jsonl"
        if not path.exists():
            with path.open("w") as out:
                subprocess.run(
                    [self.folder / "mixreviews", "-n", str(size), self.reviews],
                    stdout=out,
                    check=True,
                )
        return path

    def train(self, name: str, binary: Path, size: int, *flags: str) -> float:
        """Train a model, print its row, and return its seconds."""
        r = run(
            binary,
            "train",
            self.input(size),
            "--out",
            self.folder / f"{name}-{size}",
            *flags,
        )
        ends = [*map(r.time_of, STAGES.values()), r.seconds]
        mrr = re.findall(
            r"with the priors has validation MRR ([\d.]+\d)",
            "\n".join(line for _, line in r.lines),
        )[-1]
        stages = [
            f"{end - start:.0f}" for start, end in zip([0.0, *ends], ends, strict=False)
        ]
        row(
            f"{size:,}",
            name,
            *stages,
            f"{r.seconds:.0f}",
            f"{r.cpu_seconds / r.seconds:.2f}",
            f"{r.megabytes:,.0f}",
            mrr,
        )
        return r.seconds

    def threads(self) -> None:
        """Time the third epoch, by when the reviews have been written and the network has the machine to itself."""
        extraction, seconds = self.folder / "threads.seer", []
        run(
            self.seer,
            "extract",
            self.input(THREADS_REVIEWS),
            "--out",
            extraction,
            "--encoder",
            "none",
        )
        for threads in "12":
            r = run(
                self.seer,
                "train",
                extraction,
                "--out",
                self.folder / "threads",
                "--epochs",
                "3",
                "--threads",
                threads,
            )
            seconds.append(
                r.time_of("network, epoch 3:") - r.time_of("network, epoch 2:")
            )
        print(
            f"\nAn epoch takes {seconds[0]:.1f} s on one thread and {seconds[1]:.1f} s on two: {seconds[0] / seconds[1]:.2f}x."
        )

    def commands(self, size: int) -> None:
        """Time the commands that read a model."""
        model = ["--model", str(self.folder / f"rules-{size}")]
        with self.input(size).open() as reviews:
            first = json.loads(reviews.readline())
        header("command", "seconds", "peak MB")
        for command in [
            ["explain", "--user", first["reviewerID"], "--item", first["asin"]],
            ["recommend", "--user", first["reviewerID"]],
            ["aspects"],
            ["verify"],
            ["eval", "opinions"],
            ["eval", "sentiment"],
            ["eval", "explanations"],
            ["report", "--out", str(self.folder / "report.html")],
        ]:
            r = run(self.seer, *command, *model)
            row(
                " ".join(command[: 2 if command[0] == "eval" else 1]),
                f"{r.seconds:.2f}",
                f"{r.megabytes:,.0f}",
            )
        row("serve, until its first answer", f"{self.serve(model):.2f}", "")

    def serve(self, model: list[str]) -> float:
        """Return how long the server takes to start."""
        start = time.monotonic()
        command = [str(self.seer), "serve", *model, "--listen", "127.0.0.1:0"]
        with subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        ) as server:
            assert server.stdout is not None
            try:
                address = next(
                    found[0]
                    for line in server.stdout
                    if (found := re.search(r"http://127\.0\.0\.1:\d+", line))
                )
                urllib.request.build_opener(urllib.request.ProxyHandler({})).open(
                    address + "/healthz"
                ).close()
                return time.monotonic() - start
            finally:
                server.terminate()


def main() -> None:
    """Run the chosen parts."""
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("reviews", type=Path)
    parser.add_argument("--sizes", type=int, nargs="+", default=[200_000, 1_000_000])
    parts = ["release", "rules", "encoder", "threads", "commands"]
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument(
        "--keep",
        type=Path,
        help="a folder in which to keep the inputs and models, and to find those of an earlier run",
    )
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        folder = (args.keep or Path(temporary)).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        bench, ratios = Bench(args.reviews, folder), []
        if {"release", "rules", "encoder"} & set(args.only):
            header(
                "reviews",
                "",
                *STAGES,
                "writing",
                "all, seconds",
                "cores busy",
                "peak MB",
                "validation MRR",
            )
        for size in args.sizes if {"release", "rules"} & set(args.only) else []:
            ours = bench.train("rules", bench.seer, size, "--encoder", "none")
            if "release" in args.only:
                ratios.append(
                    f"{bench.train(RELEASE, bench.release(), size) / ours:.2f}x at {size:,}"
                )
        if "encoder" in args.only:
            bench.train(
                "encoder", bench.seer, max(args.sizes), "--encoder", "all-MiniLM-L6-v2"
            )
        if ratios:
            print(f"\nBeside {RELEASE}: {', '.join(ratios)}.")
        if "threads" in args.only:
            bench.threads()
        if "commands" in args.only:
            bench.commands(max(args.sizes))


if __name__ == "__main__":
    main()
