"""Times seer's sentence encoder beside sentence-transformers, and compares their results.

Usage, from the repository's root, after `seer setup`, with a Python that has sentence-transformers:

    python scripts/bench_encoder.py REVIEWS.json.gz [--sentences N] [--encoder NAME]

REVIEWS has an Amazon review on each line. Both sides encode the same distinct sentences on all
cores, and each is given its best of --rounds alternating runs. Loading a model is not timed.
"""

import argparse
import gzip
import json
import random
import re
import subprocess
import time
from typing import Any

import numpy as np
from sentence_transformers import SentenceTransformer


def draw_sentences(path: str, count: int) -> list[str]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        texts = [json.loads(line).get("reviewText", "") for line in lines]
    distinct = sorted(
        {s for text in texts for s in re.split(r"(?<=[.!?])\s+", text) if s}
    )
    return random.Random(1).sample(distinct, min(count, len(distinct)))


def run_seer(encoder: str, sentences: list[str]) -> Any:
    command = ["go", "run", "./scripts/encode", encoder]
    return json.loads(
        subprocess.check_output(command, input=json.dumps(sentences), text=True)
    )


def run_peer(model: Any, sentences: list[str]) -> Any:
    start, start_cpu = time.perf_counter(), time.process_time()
    vectors = model.encode(sentences, normalize_embeddings=True)
    return {
        "seconds": time.perf_counter() - start,
        "cpu_seconds": time.process_time() - start_cpu,
        "vectors": vectors,
    }


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("reviews")
    parser.add_argument("--sentences", type=int, default=2000)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--encoder", default="sentence-transformers/all-MiniLM-L6-v2")
    args = parser.parse_args()

    model = SentenceTransformer(args.encoder, device="cpu")
    drawn = draw_sentences(args.reviews, args.sentences)
    lengths = {
        s: len(ids)
        for s, ids in zip(drawn, model.tokenizer(drawn)["input_ids"], strict=True)
    }
    # The peer cuts a sentence at its window and seer does not, so those have no common answer.
    sentences = [s for s in drawn if lengths[s] <= model.max_seq_length]
    subwords = sum(lengths[s] for s in sentences)
    print(
        f"{len(sentences)} sentences, {subwords} subwords with CLS and SEP; {len(drawn) - len(sentences)} too long"
    )

    run_peer(model, sentences[:64])  # PyTorch's first call is slow
    rounds = [
        (run_seer(args.encoder, sentences), run_peer(model, sentences))
        for _ in range(args.rounds)
    ]
    for clock in ("seconds", "cpu_seconds"):
        ours, theirs = (
            subwords / min(runs[side][clock] for runs in rounds) for side in (0, 1)
        )
        print(
            f"subwords / {clock}: seer {ours:.0f}, sentence-transformers {theirs:.0f}, {ours / theirs:.2f}x"
        )

    seer, peer = rounds[0]
    cosines = (np.array(seer["vectors"]) * peer["vectors"]).sum(axis=1)
    print(
        f"cosine: mean {cosines.mean():.4f}, least {cosines.min():.4f}, {(cosines < 0.98).sum()} under 0.98"
    )
    differ = sum(
        count + 2 != lengths[s]
        for s, count in zip(sentences, seer["subwords"], strict=True)
    )
    print(f"sentences with another number of subwords: {differ}")


if __name__ == "__main__":
    main()
