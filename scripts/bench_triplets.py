"""Score a rule-based extractor over spaCy's parse on ASTE files, as `seer eval extraction` does.

    python scripts/bench_triplets.py $SEER_DATA/aste/14lap_test.txt ...

It is the baseline that one would write first: a few dependency patterns, with polarity from
VADER's lexicon (Hutto & Gilbert 2014). It needs spaCy, en_core_web_sm and vaderSentiment.
"""

import argparse
import ast
from collections.abc import Iterator
from pathlib import Path

import spacy
from spacy.tokens import Doc, Token
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

VALENCE: dict[str, float] = SentimentIntensityAnalyzer().lexicon
SUBJECTS = ("nsubj", "nsubjpass")

# A sentence's number, the first and last tokens of the aspect and of the opinion, and a polarity.
Triplet = tuple[int, tuple[int, int], tuple[int, int], str]


def children(token: Token, *relations: str) -> list[Token]:
    return [child for child in token.children if child.dep_ in relations]


def targets(opinion: Token) -> list[Token]:
    """Return the words that an adjective, an adverb or a verb judges."""
    head, polar = opinion.head, opinion.lower_ in VALENCE
    if opinion.dep_ == "conj" and opinion.pos_ == head.pos_ == "ADJ":
        return children(opinion, *SUBJECTS) or targets(head)  # light and *fast*
    if opinion.dep_ == "amod" and polar:  # a *great* screen
        return [head]
    if opinion.dep_ == "acomp":  # the screen is *dim*
        shared = children(head.head, *SUBJECTS) if head.dep_ == "conj" else []
        return children(head, *SUBJECTS) or shared
    if opinion.pos_ == "VERB" and polar:  # I *love* the screen; the screen *failed*
        return children(opinion, "dobj") or children(opinion, *SUBJECTS)
    if opinion.dep_ == "advmod" and polar and head.pos_ == "VERB":  # it works *well*
        return [head]
    return []


def extract(number: int, doc: Doc) -> Iterator[Triplet]:
    for opinion in doc:
        negations = children(opinion, "neg")
        if opinion.dep_ in ("acomp", "advmod"):
            negations += children(opinion.head, "neg")
        positive = (VALENCE.get(opinion.lower_, 1) > 0) != bool(negations)
        # ASTE starts an opinion at its negation.
        words = (min(word.i for word in (opinion, *negations)), opinion.i)
        for target in targets(opinion):
            nouns = [t for t in target.conjuncts if t.i > target.i and t.pos_ != "VERB"]
            for aspect in (target, *nouns):
                if aspect.pos_ in ("NOUN", "PROPN", "VERB"):
                    first = aspect.i
                    while first > 0 and doc[first - 1].dep_ == "compound":
                        first -= 1
                    yield number, (first, aspect.i), words, "POS" if positive else "NEG"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    paths = parser.parse_args().files
    nlp = spacy.load("en_core_web_sm", exclude=["ner", "lemmatizer"])
    print("| | triplet F1 | precision | recall | pair F1 |\n|---|---|---|---|---|")
    for path in paths:
        lines = [line.split("####") for line in path.read_text("utf-8").splitlines()]
        labelled: set[Triplet] = {
            (number, (aspect[0], aspect[-1]), (opinion[0], opinion[-1]), polarity)
            for number, (_, labels) in enumerate(lines)
            for aspect, opinion, polarity in ast.literal_eval(labels)
        }
        docs = nlp.pipe(Doc(nlp.vocab, text.split()) for text, _ in lines)
        found = {t for number, doc in enumerate(docs) for t in extract(number, doc)}
        right = len(found & labelled)
        pairs, labelled_pairs = {t[:3] for t in found}, {t[:3] for t in labelled}
        figures = (
            2 * right / (len(found) + len(labelled)),
            right / len(found),
            right / len(labelled),
            2 * len(pairs & labelled_pairs) / (len(pairs) + len(labelled_pairs)),
        )
        print(f"| {path.name} |", " | ".join(f"{x:.3f}" for x in figures), "|")


if __name__ == "__main__":
    main()
