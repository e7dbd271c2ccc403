"""Predictions to standard output, in the format that was asked for."""

import sys
from collections.abc import Iterable, Iterator

from jmt.corpus.sentence import Example, Pair
from jmt.corpus.writing import pair_to_conllu, to_conllu, to_jsonl
from jmt.features.blueprint import Blueprint
from jmt.tasks.tagging import Tagging


def write_results(groups: Iterable[Iterable[Example]], output: str, blueprint: Blueprint) -> None:
    """Write as results come, and flush after each group."""
    sys.stdout.writelines(_formatted(_flushing(groups), output, blueprint))
    sys.stdout.flush()


def _flushing(groups: Iterable[Iterable[Example]]) -> Iterator[Example]:
    for group in groups:
        yield from group
        sys.stdout.flush()


def _formatted(examples: Iterable[Example], output: str, blueprint: Blueprint) -> Iterable[str]:
    if output == "jsonl":
        return map(to_jsonl, examples)
    if output == "html":
        from jmt.reports.pages import examples_page

        return examples_page(examples)
    if output == "table":
        from jmt.reports.terminal import render_example

        return (render_example(example) + "\n\n" for example in examples)
    columns = conllu_columns(blueprint)
    return (
        pair_to_conllu(example, number, columns)
        if isinstance(example, Pair)
        else to_conllu(example, number, columns)
        for number, example in enumerate(examples, 1)
    )


def conllu_columns(blueprint: Blueprint) -> dict[str, str]:
    """The column of each tagger that has one. Of two with the same, the higher goes to MISC."""
    owners: dict[str, str] = {}
    for name, task in blueprint.tasks.items():
        if isinstance(task, Tagging) and task.conllu_column:
            owners.setdefault(task.conllu_column, name)
    return {name: column for column, name in owners.items()}
