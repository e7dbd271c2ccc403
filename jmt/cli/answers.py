"""The results of ``jmt predict`` for ``--text``, a file or a pipe."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from jmt.cli.streaming import as_they_arrive
from jmt.corpus.files import SURROGATE
from jmt.corpus.reading import InputKind, input_kind
from jmt.corpus.sentence import Example
from jmt.corpus.tokenizer import split_text
from jmt.errors import UserError
from jmt.inference.given import check_input, read_for
from jmt.inference.model import Model

Answers = Iterable[Iterable[Example]]
"""Results in groups, after each of which the output is flushed."""

_KINDS_OF_TEXTS = {1: (None, "text", "lines"), 2: (None, "pairs")}


def check_texts(texts: Sequence[str], kind: InputKind | None) -> None:
    if len(texts) not in _KINDS_OF_TEXTS:
        raise UserError("--text: give it once for a text, or twice for a pair")
    if any(map(SURROGATE.search, texts)):
        raise UserError("--text: it is not valid UTF-8")
    if kind not in _KINDS_OF_TEXTS[len(texts)]:
        raise UserError(
            f"--input {kind} does not go with {len(texts)} --text; use a file or a pipe"
        )


def answer_texts(
    model: Model, texts: list[str], kind: InputKind | None, tasks: list[str] | None, vectors: bool
) -> Answers:
    check_input(model.plan(tasks, vectors, of_pairs=len(texts) == 2), "text")
    if len(texts) == 2:
        return [[model.compare(texts[0], texts[1], tasks, vectors)]]
    sentences = texts[0].splitlines() if kind == "lines" else split_text(texts)
    return [model.annotate(sentences, tasks, vectors)]


def answer_input(
    model: Model, path: Path | None, kind: InputKind | None, tasks: list[str] | None, vectors: bool
) -> Answers:
    """A wrong request is refused before any input is awaited."""
    kind = kind or input_kind(path, takes_pairs=bool(model.pair_tasks))
    examples = read_for(model.plan(tasks, vectors, of_pairs=kind == "pairs"), path, kind)
    groups = [examples] if path and path.is_file() else as_they_arrive(examples)
    run: Any = model.compare_all if kind == "pairs" else model.annotate
    return (run(group, tasks, vectors) for group in groups)
