"""Score the raw-text tokeniser on UD English EWT's paragraphs with the official UD scorer.

    python benchmarks/tokenization.py               words and sentences
    python benchmarks/tokenization.py --model DIR   also tags and trees, from raw text

The corpus is read from ``$JMT_DATA/ud-english-ewt``.
"""

from __future__ import annotations

import argparse
import io
from collections.abc import Callable, Iterable
from pathlib import Path

from recording import record
from udtools import udeval

import jmt
from jmt.corpus.catalogue import find_corpus
from jmt.corpus.sentence import Sentence
from jmt.corpus.tokenizer import split_text

SPLITTING_METRICS = ("Words", "Sentences")
MODEL_METRICS = (*SPLITTING_METRICS, "UPOS", "XPOS", "UAS", "LAS")

Annotator = Callable[[str], Iterable[Sentence]]


def read_raw_text(path: Path) -> str:
    """A treebank's text, in which nothing but a blank line between paragraphs is marked."""
    paragraphs: list[list[str]] = []
    for block in path.read_text(encoding="utf-8").strip().split("\n\n"):
        lines = block.split("\n")
        if not paragraphs or any(line.startswith(("# newpar", "# newdoc")) for line in lines):
            paragraphs.append([])
        text = next(line for line in lines if line.startswith("# text = "))
        paragraphs[-1].append(text.removeprefix("# text = "))
    return "\n\n".join(" ".join(sentences) for sentences in paragraphs)


def format_for_scorer(sentence: Sentence) -> str:
    """A CoNLL-U block. The scorer insists on a tree, so an unparsed sentence gets a flat one."""
    blanks = ["_"] * len(sentence.words)
    columns = zip(
        sentence.words,
        sentence.tags.get("upos", blanks),
        sentence.tags.get("pos", blanks),
        sentence.heads or [0] + [1] * (len(sentence.words) - 1),
        sentence.relations or blanks,
        strict=True,
    )
    rows = (
        f"{number}\t{word}\t_\t{upos}\t{xpos}\t_\t{head}\t{relation}\t_\t_\n"
        for number, (word, upos, xpos, head, relation) in enumerate(columns, start=1)
    )
    return "".join(rows) + "\n"


def score(path: Path, annotate: Annotator, metrics: Iterable[str]) -> dict[str, float]:
    """The F1 of each of the scorer's metrics when a treebank is annotated from its raw text."""
    predicted = "".join(map(format_for_scorer, annotate(read_raw_text(path))))
    scores = udeval.evaluate(
        udeval.load_conllu_file(str(path)),
        udeval.load_conllu(io.StringIO(predicted), "predicted", {}),
    )
    return {f"{metric.lower()}_f1": round(scores[metric].f1, 4) for metric in metrics}


def split_only(text: str) -> Iterable[Sentence]:
    return split_text([text])


def main() -> None:
    parser = argparse.ArgumentParser(description="Score raw-text input on UD English EWT.")
    parser.add_argument("--model", metavar="DIR", help="also score this model's tags and trees")
    model = parser.parse_args().model
    corpus = find_corpus("ud-english-ewt")
    annotate = jmt.load(model) if model else split_only
    metrics = MODEL_METRICS if model else SPLITTING_METRICS
    files = {split: corpus.splits[split] for split in ("dev", "test")}
    record("tokenization", {split: score(path, annotate, metrics) for split, path in files.items()})


if __name__ == "__main__":
    main()
