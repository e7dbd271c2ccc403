"""Input for a model whose tasks must be given more than words: features, or the heads of frames."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from jmt.config.layout import Layout
from jmt.corpus.files import fault
from jmt.corpus.reading import InputKind, read_blocks, read_input
from jmt.corpus.sentence import Sentence
from jmt.errors import UserError
from jmt.inference.plan import Plan
from jmt.tasks.base import Task

_OTHER_TASKS = "choose other tasks with --task"


def read_for(plan: Plan, path: Path | None, kind: InputKind) -> Iterator[Any]:
    """Like ``read_input``, and takes what some tasks need from where their own files had it."""
    if not plan.needy:
        return read_input(path, kind, plan.table_layouts)
    check_input(plan, kind)
    return _read(plan, path, _layout(plan))


def check_input(plan: Plan, kind: InputKind) -> None:
    """Refuse a kind of input that cannot hold what the tasks must be given."""
    for task in plan.needy:
        if kind != (wanted := needed_input(task)):
            raise UserError(
                f"{task.name} reads more than words, so it needs --input {wanted} with the "
                f"columns of its training data; or {_OTHER_TASKS}"
            )


def needed_input(task: Task[Any]) -> InputKind:
    """The kind of input that can hold what a needy task must be given."""
    return "conllu" if _format(task) == "conllu" else "columns"


def _format(task: Task[Any]) -> str:
    return task.settings.format or ("metal" if task.unit == "frame" else "columns")


def _layout(plan: Plan) -> Layout:
    """That of the needy tasks' training files, with only the features that no task supplies."""
    features = {}
    for name in plan.features:
        columns = {task.settings.features.get(name) for task in plan.needy} - {None}
        if not columns:
            raise UserError(f"the feature {name} came from no file's column; give it in Python")
        if len(columns) > 1:
            raise UserError(f"the tasks have the feature {name} in unlike columns; {_OTHER_TASKS}")
        features[name] = columns.pop()
    task = plan.needy[-1]
    return task.settings.model_copy(update={"format": _format(task), "features": features})


def _read(plan: Plan, path: Path | None, layout: Layout) -> Iterator[Sentence]:
    for sentence, block in read_blocks(path, layout):
        if layout.format == "metal" and layout.features and len(block.rows[0]) == 2:
            cause = "two columns are a word and a label; give the word, its tag and its entity"
            raise fault(path, block.start, cause)
        sentence.features = block.features(layout.features)
        for task in plan.needy:
            task.take_given(block, sentence)
        yield sentence
