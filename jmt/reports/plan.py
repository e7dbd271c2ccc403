"""What a run is about to train, as terminal tables."""

from collections.abc import Mapping, Sequence
from typing import Any

from rich.table import Table

from jmt.corpus.sentence import Example
from jmt.reports.diagram import Node
from jmt.reports.tables import cell, names, new_table, numbers
from jmt.tasks.base import Task
from jmt.tasks.data import Splits

_MOST_LABELS = 100


def graph_table(nodes: Sequence[Node]) -> Table:
    title = f"The graph: {sum(node.parameters for node in nodes):,} parameters"
    table = new_table(title, names("part"), names("what"), names("reads"), numbers("parameters"))
    for node in nodes:
        reads = ", ".join([*node.inputs, *(f"labels of {task}" for task in node.labels)])
        cells = (f"{node.kind} {node.name}", node.description, reads, f"{node.parameters:,}")
        table.add_row(*map(cell, cells))
    return table


def tasks_table(tasks: Mapping[str, Task[Any]], data: Mapping[str, Splits]) -> Table:
    columns = [names("task"), *map(numbers, Splits._fields), names("labels")]
    table = new_table("The data: examples, and words below them", *columns)
    for name, task in tasks.items():
        more = len(task.labels) - _MOST_LABELS
        labels = " ".join(task.labels[:_MOST_LABELS]) + f" and {more:,} more" * (more > 0)
        table.add_row(cell(name), *map(_size, data.get(name, ([], [], []))), cell(labels))
    return table


def _size(examples: Sequence[Example]) -> str:
    words = sum(len(sentence.words) for example in examples for sentence in example.sentences)
    return f"{len(examples):,}\n{words:,}" if examples else "-"
