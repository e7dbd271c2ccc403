"""Which task takes which batches when, and at what learning rate."""

import math
import random
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from jmt.config.task import TaskSettings
from jmt.config.training import Training
from jmt.corpus.sentence import Example
from jmt.features.batching import cut_batches, padded_size

_BATCHES_PER_POOL = 30
"""Batches of a fixed number of examples are sorted by length only within pools of this many."""

_FEWEST_BATCHES = 60
"""A small corpus gets smaller batches, so that an epoch still has about this many."""

_WARM_UP = 0.02


class Pass(NamedTuple):
    """Batches that one task takes in a row, anchored to one snapshot."""

    task: str
    batches: list[list[Example]]


def plan_epoch(
    training: Training,
    tasks: Mapping[str, TaskSettings],
    examples: Mapping[str, Sequence[Example]],
    epoch: int,
) -> list[Pass]:
    """An epoch's passes, which depend on nothing but the seed and the epoch's number."""
    generator = random.Random(f"{training.seed} {epoch}")
    batches = {name: _batches(training, tasks[name], examples[name], generator) for name in tasks}
    passes = []
    for round_number in range(training.rounds):
        order = list(tasks)
        if training.order == "random":
            generator.shuffle(order)
        passes += [Pass(name, batches[name][round_number :: training.rounds]) for name in order]
    return [task_pass for task_pass in passes if task_pass.batches]


def learning_rate(training: Training, epochs_done: float) -> float:
    """The rate at a point in training, which may lie inside an epoch."""
    if training.decay != "linear":
        return training.learning_rate / (1 + training.decay * math.floor(epochs_done))
    progress = epochs_done / training.epochs
    return training.learning_rate * min(progress / _WARM_UP, (1 - progress) / (1 - _WARM_UP))


def _batches(
    training: Training, task: TaskSettings, examples: Sequence[Example], generator: random.Random
) -> list[list[Example]]:
    words = sum(map(padded_size, examples))
    most_examples = task.batch_size or training.batch_size
    most_words = task.batch_words or training.batch_words
    if most_examples is None:
        most_words = min(most_words, max(words // _FEWEST_BATCHES, 100))
    pool_size = _BATCHES_PER_POOL * most_examples if most_examples else len(examples)

    drawn: list[Example] = []
    for _ in range(math.ceil(task.passes)):
        drawn += generator.sample(examples, len(examples))
    del drawn[math.ceil(task.passes * len(examples)) :]
    batches = [
        batch
        for start in range(0, len(drawn), pool_size)
        for batch in cut_batches(drawn[start : start + pool_size], most_words, most_examples)
    ]
    generator.shuffle(batches)
    return batches
