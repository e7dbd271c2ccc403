"""Input for a model whose tasks must be given more than words: features, or the heads of frames."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from jmt.corpus.reading import InputKind, read_blocks, read_input
from jmt.corpus.sentence import Sentence
from jmt.errors import UserError
from jmt.features.blueprint import Blueprint
from jmt.tasks.base import Task


def read_for(
    blueprint: Blueprint, tasks: Sequence[str], path: Path | None, kind: InputKind
) -> Iterator[Any]:
    """Like ``read_input``, and takes what some tasks need from where their own files had it."""
    run = [blueprint.tasks[name] for stage in blueprint.stages(tasks) for name in stage]
    needy = [
        task
        for task in run
        if blueprint.given_features([task.name]) or task.lacks(Sentence(["word"]))
    ]
    if not needy:
        return read_input(path, kind)
    for task in needy:
        wanted = "conllu" if task.settings.format == "conllu" else "columns"
        if kind != wanted:
            raise UserError(
                f"{task.name} reads more than words, so it needs --input {wanted} with the "
                "columns of its training data; or choose other tasks with --task"
            )
    is_metal = any(task.settings.format == "metal" for task in needy)
    return _read(blueprint, needy, path, "metal" if is_metal else kind)


def _read(
    blueprint: Blueprint, tasks: Sequence[Task[Any]], path: Path | None, kind: str
) -> Iterator[Sentence]:
    given = blueprint.given_features(task.name for task in tasks)
    columns = {
        name: column
        for task in tasks
        for name, column in task.settings.features.items()
        if name in given
    }
    for sentence, block in read_blocks(path, kind):
        sentence.features = block.features(columns)
        for task in tasks:
            task.take_given(block, sentence)
        yield sentence
