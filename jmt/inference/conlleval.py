"""Taggers' results as the files that ``conlleval`` scores."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from jmt.corpus.sentence import NO_LABEL
from jmt.corpus.spans import OUTSIDE
from jmt.files import write_atomically
from jmt.inference.evaluation import Evaluation
from jmt.tasks.tagging import Tagging


def write_conlleval(results: Mapping[str, Evaluation], folder: Path, data_name: str) -> None:
    """Write ``<task>.<data name>.output`` for each tagging and dual task."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, result in results.items():
        if isinstance(result.task, Tagging):
            text = "".join(_lines(result.task, result))
            write_atomically(folder / f"{name}.{data_name}.output", text)


def _lines(task: Tagging, result: Evaluation) -> Iterator[str]:
    """``word gold predicted`` for each word, with ``O`` twice where it has no gold label."""
    sides = zip(task.instances(result.gold), task.instances(result.predicted), strict=True)
    for gold, predicted in sides:
        rows = zip(gold.words, task.gold_tags(gold), predicted.tags[task.name], strict=True)
        for word, truth, guess in rows:
            cells = (word, OUTSIDE, OUTSIDE) if truth == NO_LABEL else (word, truth, guess)
            yield " ".join("_".join(cell.split()) or "_" for cell in cells) + "\n"
        yield "\n"
