"""Time spaCy's parse of some reviews beside `seer extract` and `seer train`, on one core.

Both commands run on the rules alone, since spaCy's side has no encoder either.

    python scripts/bench_extraction.py REVIEWS.json.gz [--seer bin/seer]

The reviews are Amazon's gzipped JSON Lines. It needs spaCy and its en_core_web_sm,
which conda-forge has as spacy and spacy-model-en_core_web_sm.
"""

import argparse
import gzip
import json
import os
import resource
import subprocess
import tempfile
import time
from pathlib import Path


def spacy_seconds(texts: list[str]) -> float:
    """Return the CPU time of tagging and parsing alone, with the model loaded."""
    os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"
    import spacy  # it reads those variables as it loads

    parser = spacy.load("en_core_web_sm", exclude=["ner", "lemmatizer"])
    started = time.process_time()
    for _ in parser.pipe(texts):
        pass
    return time.process_time() - started


def seer_seconds(*command: str) -> float:
    """Return the CPU time of a whole run of seer."""

    def spent() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before = spent()
    one_core = {**os.environ, "GOMAXPROCS": "1"}
    subprocess.run(command, env=one_core, check=True, capture_output=True)
    return spent() - before


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reviews")
    parser.add_argument("--seer", default="bin/seer")
    args = parser.parse_args()
    with gzip.open(args.reviews, "rt", encoding="utf-8") as lines:
        texts = [json.loads(line).get("reviewText", "") for line in lines]
    peer = spacy_seconds(texts)
    rows = {"spaCy, parsing only": peer}
    with tempfile.TemporaryDirectory() as scratch:
        for command in ("extract", "train"):
            out = str(Path(scratch, command))
            rows[f"`seer {command}`"] = seer_seconds(
                args.seer, command, args.reviews, "--encoder", "none", "--out", out
            )
    print("| | CPU seconds | reviews/s | ratio |\n|---|---|---|---|")
    for name, seconds in rows.items():
        print(
            f"| {name} | {seconds:.1f} | {len(texts) / seconds:,.0f} | {peer / seconds:.1f} |"
        )


if __name__ == "__main__":
    main()
