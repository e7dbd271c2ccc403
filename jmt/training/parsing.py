"""The dependency trees that a supervised Tree-LSTM learns from."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from jmt.corpus.sentence import Example, Pair, Sentence
from jmt.errors import UserError
from jmt.features.blueprint import Blueprint
from jmt.features.folder import read_blueprint
from jmt.features.hub import find_model
from jmt.inference.loading import load
from jmt.tasks.base import is_one_per_word
from jmt.tasks.data import Splits
from jmt.tasks.trees import is_tree

logger = logging.getLogger(__name__)

Parses = dict[tuple[str, ...], list[int] | None]
"""The heads of each distinct sentence, under its words."""


def with_trees(blueprint: Blueprint, task: str, splits: Splits) -> Splits:
    """A task's data, with heads in its training sentences if a layer below it needs them."""
    trees = blueprint.trees([task])
    parsers = {tree.parser: name for name, tree in trees.items() if tree.needs_trees}
    if not parsers:
        return splits
    (parser, layer), *others = parsers.items()
    key = f"layers.{layer}.tree.parser"
    if others:
        raise UserError(f"{key}: the trees below {task} must all have the same parser")
    sentences = [sentence for example in splits.train for sentence in example.sentences]
    if parser is None:
        if not all(map(_has_tree, sentences)):
            cause = f"the order {trees[layer].order} needs a tree for each training sentence"
            raise UserError(f"{key}: {cause}; name a model that has a dependency task")
        return splits
    try:
        parses = parse(parser, sentences)
    except UserError as error:
        raise UserError(f"{key}: {error}") from None
    logger.info("%s: %s parsed %d distinct training sentences.", task, parser, len(parses))
    return splits._replace(train=[_parsed(example, parses) for example in splits.train])


def find_parser(name: str) -> tuple[Path, str]:
    """A model's folder, and its first dependency task."""
    folder = find_model(name)
    tasks = read_blueprint(folder).tasks
    for task in tasks.values():
        if task.unit == "tree":
            return folder, task.name
    raise UserError(f"{folder}: it has no dependency task, only {', '.join(tasks)}")


def parse(parser: str, sentences: Iterable[Sentence]) -> Parses:
    folder, task = find_parser(parser)
    distinct = {tuple(sentence.words): sentence for sentence in sentences}
    parsed = load(folder).annotate(distinct.values(), [task])
    return {words: sentence.heads for words, sentence in zip(distinct, parsed, strict=True)}


def _parsed(example: Example, parses: Parses) -> Example:
    """A copy, as the example may be the caller's own."""
    rows = [replace(row, heads=parses[tuple(row.words)]) for row in example.sentences]
    return replace(example, first=rows[0], second=rows[1]) if isinstance(example, Pair) else rows[0]


def _has_tree(sentence: Sentence) -> bool:
    heads: Sequence[int] = sentence.heads or ()
    return (
        is_one_per_word(heads, int, sentence)
        and all(0 <= head <= len(heads) for head in heads)
        and is_tree(heads)
    )
