"""One timed pass of one system, in a process of its own: see speed.py, which runs it.

It reads sentences as JSON on standard input, and prints words per second. The clock runs from
lists of words to finished objects, after a warm-up on a few other words.
"""

import json
import os
import sys
import time
from collections.abc import Callable

Sentences = list[list[str]]
Annotator = Callable[[Sentences], object]


def load_jmt(model: str, batch: int, cores: int) -> Annotator:
    import jmt

    loaded = jmt.load(model, threads=cores)
    if batch == 1:
        return lambda sentences: [next(loaded.annotate([words])) for words in sentences]
    return lambda sentences: list(loaded.annotate(sentences))


def load_spacy(model: str, batch: int, use_blis: bool) -> Annotator:
    import spacy
    from spacy.tokens import Doc
    from thinc.api import NumpyOps, set_current_ops

    if not use_blis:
        set_current_ops(NumpyOps(use_blis=False))
    nlp = spacy.load(model, exclude=["attribute_ruler", "lemmatizer", "ner", "senter"])
    if batch == 1:
        return lambda sentences: [nlp(Doc(nlp.vocab, words)) for words in sentences]
    return lambda sentences: list(
        nlp.pipe((Doc(nlp.vocab, words) for words in sentences), batch_size=batch)
    )


def main(system: str, model: str, batch: int, cores: int) -> None:
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[-cores:])
    sentences = json.load(sys.stdin)
    if system == "jmt":
        annotate = load_jmt(model, batch, cores)
    else:
        annotate = load_spacy(model, batch, use_blis=system == "spacy")
    annotate([["A", "short", "warm", "-", "up", "."]])
    start = time.perf_counter()
    annotate(sentences)
    print(sum(map(len, sentences)) / (time.perf_counter() - start))


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], int(sys.argv[3]), int(sys.argv[4]))
