"""Prediction speed beside spaCy's en_core_web_sm, in one run, on text that neither has met.

    python benchmarks/speed.py runs/english [--spacy-python PYTHON]

The text is the test sentences of EWT, PUD and CoNLL-2000, already split. Every figure is the
median of several rounds, and each round times every set-up once, in a fresh process. spaCy runs
its tagger and parser only, both as installed and on numpy's BLAS, which is much faster on
processors that its own BLIS does not know.
"""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path
from statistics import median

from recording import record

from jmt.corpus.catalogue import find_corpus
from jmt.corpus.reading import read_input

CORPORA = {"ud-english-ewt": "conllu", "ud-english-pud": "conllu", "conll2000": "columns"}
SPACY_SYSTEMS = ("spacy", "spacy_numpy_blas")
SPACY_BATCHES = (32, 64, 128, 256, 512, 1000)
TRIAL = Path(__file__).with_name("speed_trial.py")


def trial(python: str, sentences: list[list[str]], *arguments: object) -> float:
    environment = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    command = [python, str(TRIAL), *map(str, arguments)]
    return float(
        subprocess.check_output(command, input=json.dumps(sentences), env=environment, text=True)
    )


def main() -> None:
    parser = argparse.ArgumentParser(description="Time jmt and spaCy side by side.")
    parser.add_argument("model")
    parser.add_argument("--spacy-python", default=sys.executable, help="has spaCy and its model")
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    sentences = [
        sentence.words
        for name, kind in CORPORA.items()
        for sentence in read_input(find_corpus(name).splits["test"], kind)
    ]

    def spacy(system: str, batch: int, step: int = 1) -> float:
        return trial(options.spacy_python, sentences[::step], system, "en_core_web_sm", batch, 1)

    def jmt(batch: int, cores: int) -> float:
        return trial(sys.executable, sentences, "jmt", options.model, batch, cores)

    best_batch = {
        system: max(SPACY_BATCHES, key=lambda batch: spacy(system, batch, step=3))
        for system in SPACY_SYSTEMS
    }
    rounds = [
        {
            **{system: spacy(system, best_batch[system]) for system in SPACY_SYSTEMS},
            "jmt": jmt(batch=0, cores=1),
            "jmt_two_cores": jmt(batch=0, cores=2),
            "jmt_one_at_a_time": jmt(batch=1, cores=1),
            **{f"{system}_one_at_a_time": spacy(system, 1) for system in SPACY_SYSTEMS},
        }
        for _ in range(options.rounds)
    ]
    speeds = {name: round(median(each[name] for each in rounds)) for name in rounds[0]}
    ratios = {
        f"jmt{mode}/{system}{mode}": round(speeds[f"jmt{mode}"] / speeds[f"{system}{mode}"], 2)
        for system in SPACY_SYSTEMS
        for mode in ("", "_one_at_a_time")
    }
    figures = {
        "sentences": len(sentences),
        "words": sum(map(len, sentences)),
        "spacy_batch_size": best_batch,
        "words_per_second": speeds,
        "ratios": ratios | {"second_core": round(speeds["jmt_two_cores"] / speeds["jmt"], 2)},
        "rounds": {name: [round(each[name]) for each in rounds] for name in speeds},
    }
    record("speed", figures)


if __name__ == "__main__":
    main()
