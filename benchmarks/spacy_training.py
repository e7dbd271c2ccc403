"""Train spaCy's tagger and parser on UD English EWT, recording dev scores against CPU time.

    OMP_NUM_THREADS=1 python benchmarks/spacy_training.py

The model, optimizer, batch sizes and patience are those of `spacy init config --optimize
efficiency`. spaCy is given gold words and sentence boundaries, and is scored as the official UD
scorer would: punctuation counts and relation subtypes do not. The clock runs only during training.
"""

import argparse
import json
import os
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import spacy
from spacy.cli.init_config import init_config
from spacy.language import Language
from spacy.tokens import Doc, Token
from spacy.training import Example
from spacy.training.loop import create_train_batches, train_while_improving
from spacy.vocab import Vocab
from thinc.api import NumpyOps, set_current_ops

COMMAND = "OMP_NUM_THREADS=1 python benchmarks/spacy_training.py"
STEPS_PER_EVALUATION = 400

Scores = dict[str, float]


def unannotated(vocab: Vocab, words: list[str]) -> Doc:
    """Make a document that the parser may not split into several sentences."""
    return Doc(vocab, words=words, sent_starts=[True] + [False] * (len(words) - 1))


def read_examples(path: Path, vocab: Vocab) -> Iterator[Example]:
    """Yield one example per sentence, without multiword-token ranges and empty nodes."""
    for block in path.read_text(encoding="utf-8").strip().split("\n\n"):
        lines = (line.split("\t") for line in block.split("\n"))
        rows = [row for row in lines if row[0].isdigit()]
        words = [row[1] for row in rows]
        gold = Doc(
            vocab,
            words=words,
            tags=[row[4] for row in rows],
            heads=[(int(row[6]) or int(row[0])) - 1 for row in rows],  # a root is its own head
            deps=["ROOT" if row[7] == "root" else row[7] for row in rows],
        )
        yield Example(unannotated(vocab, words), gold)


def relation(token: Token) -> str:
    return token.dep_.partition(":")[0]


def score(nlp: Language, examples: list[Example]) -> Scores:
    documents = (example.predicted.copy() for example in examples)
    correct: Counter[str] = Counter()
    for document, example in zip(nlp.pipe(documents), examples, strict=True):
        for predicted, gold in zip(document, example.reference, strict=True):
            attached = predicted.head.i == gold.head.i
            correct["tags"] += predicted.tag_ == gold.tag_
            correct["uas"] += attached
            correct["las"] += attached and relation(predicted) == relation(gold)
    words = sum(len(example) for example in examples)
    return {metric: round(count / words, 5) for metric, count in correct.items()}


def checkpoints(
    nlp: Language, train: list[Example], dev: list[Example]
) -> Iterator[tuple[Scores, bool]]:
    """Run spaCy's own training loop; yield each point of the curve and whether it is the best."""
    optimizer = nlp.initialize(lambda: train)
    settings = spacy.registry.resolve(nlp.config.interpolate()["training"])
    training_seconds = 0.0

    def evaluate() -> tuple[float, Scores]:
        nonlocal training_seconds
        training_seconds += time.process_time() - resumed
        scores = score(nlp, dev)
        # The weights of the config's `score_weights`.
        return 0.5 * scores["tags"] + 0.25 * scores["uas"] + 0.25 * scores["las"], scores

    steps = train_while_improving(
        nlp,
        optimizer,
        create_train_batches(nlp, lambda _: train, settings["batcher"], max_epochs=0),
        evaluate,
        dropout=settings["dropout"],
        accumulate_gradient=settings["accumulate_gradient"],
        patience=settings["patience"],
        eval_frequency=STEPS_PER_EVALUATION,
        max_steps=0,
        exclude=[],
        annotating_components=[],
        before_update=None,
    )
    resumed = time.process_time()
    for _, progress, is_best in steps:
        if is_best is not None:
            effort = {"cpu_seconds": round(training_seconds, 1), "words": progress["words"]}
            yield effort | progress["other_scores"], is_best
            resumed = time.process_time()


def write(report: dict[str, Any], path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(report, indent=2) + "\n", encoding="utf-8")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description="Train spaCy's tagger and parser on EWT.")
    data = os.environ.get("JMT_DATA")
    parser.add_argument("--data", type=Path, default=data, required=not data, help="corpora folder")
    parser.add_argument("--out", type=Path, default="results/spacy-training.json")
    parser.add_argument("--seconds", type=float, default=3600, help="limit on training CPU time")
    parser.add_argument("--hardware", default="AMD EPYC (Zen 5), one core")
    return parser.parse_args()


def main() -> None:
    arguments = parse_arguments()
    # spaCy's BLIS falls back to generic kernels on processors it does not know, such as Zen 5,
    # where it trains at half the speed that it reaches with numpy's BLAS.
    set_current_ops(NumpyOps(use_blis=False))
    config = init_config(lang="en", pipeline=["tagger", "parser"], optimize="efficiency")
    spacy.util.fix_random_seed(config["system"]["seed"])
    nlp = spacy.util.load_model_from_config(config, auto_fill=True)
    treebank = arguments.data / "ud-english-ewt"
    train, dev, test = (
        list(read_examples(treebank / f"en_ewt-ud-{split}.conllu", nlp.vocab))
        for split in ("train", "dev", "test")
    )
    report: dict[str, Any] = {
        "command": COMMAND,
        "hardware": arguments.hardware,
        "spacy_version": spacy.__version__,
        "curve": [],
        "best": None,
        "test": None,
        "stopped": None,
    }

    best_weights = b""
    for point, is_best in checkpoints(nlp, train, dev):
        print(point, flush=True)
        report["curve"].append(point)
        if is_best:
            report["best"] = point
            best_weights = nlp.to_bytes()
        write(report, arguments.out)
        if point["cpu_seconds"] >= arguments.seconds:
            report["stopped"] = f"reached {arguments.seconds:g} seconds of training"
            break
    else:
        report["stopped"] = f"no better dev score in {config['training']['patience']} steps"

    report["test"] = score(nlp.from_bytes(best_weights), test)
    write(report, arguments.out)


if __name__ == "__main__":
    main()
