"""Which task takes which batches when, and at what learning rate."""

import math
import random
from collections.abc import Iterator, Mapping, Sequence
from itertools import cycle
from typing import NamedTuple

from jmt.config.training import Pace, Training
from jmt.corpus.sentence import Example
from jmt.features.batching import cut_batches, padded_size

_BATCHES_PER_POOL = 30
"""Batches of a fixed number of examples are sorted by length only within pools of this many."""

_FEWEST_BATCHES = 60
"""A small corpus gets smaller batches, so that an epoch still has about this many."""

_WARM_UP = 0.02


class Lesson(NamedTuple):
    """Examples and the tasks that learn from them: one for its own data, all for a teacher's."""

    tasks: list[str]
    examples: Sequence[Example]
    pace: Pace


class Pass(NamedTuple):
    """Batches of one lesson that are taken in a row, anchored to one snapshot."""

    lesson: str
    batches: list[list[Example]]


def plan_epoch(training: Training, lessons: Mapping[str, Lesson], epoch: int) -> list[Pass]:
    """An epoch's passes, which depend on nothing but the seed and the epoch's number."""
    generator = random.Random(f"{training.seed} {epoch}")
    batches = {name: _batches(training, lesson, generator) for name, lesson in lessons.items()}
    if training.schedule == "sampled":
        names, turns = list(lessons), {name: cycle(own) for name, own in batches.items()}
        weights = [lesson.pace.passes for lesson in lessons.values()]
        drawn = generator.choices(names, weights, k=sum(map(len, batches.values())))
        return [Pass(name, [next(turns[name])]) for name in drawn]
    passes = []
    for round_number in range(training.rounds):
        order = list(lessons)
        if training.schedule == "random_order":
            generator.shuffle(order)
        passes += [Pass(name, batches[name][round_number :: training.rounds]) for name in order]
    if training.schedule == "shards":
        generator.shuffle(passes)
    return [each for each in passes if each.batches]


def plan_steps(training: Training, lessons: Mapping[str, Lesson], steps: int) -> list[Pass]:
    """So many steps of each lesson, in a random order: at each step all are equally likely.

    A lesson gets the same batches whatever the other lessons are.
    """
    turns = {name: _endless_batches(training, name, lesson) for name, lesson in lessons.items()}
    order = steps * list(lessons)
    random.Random(training.seed).shuffle(order)
    return [Pass(name, [next(turns[name])]) for name in order]


def learning_rate(training: Training, epochs_done: float) -> float:
    """The rate at a point in training, which may lie inside an epoch."""
    if training.decay != "linear":
        return training.learning_rate / (1 + training.decay * math.floor(epochs_done))
    progress = epochs_done / training.epochs
    return training.learning_rate * min(progress / _WARM_UP, (1 - progress) / (1 - _WARM_UP))


def _endless_batches(training: Training, name: str, lesson: Lesson) -> Iterator[list[Example]]:
    generator = random.Random(f"{training.seed} {name}")
    while True:
        yield from _batches(training, lesson, generator)


def _batches(training: Training, lesson: Lesson, generator: random.Random) -> list[list[Example]]:
    _, examples, pace = lesson
    words = sum(map(padded_size, examples))
    most_examples = pace.batch_size or training.batch_size
    most_words = pace.batch_words or training.batch_words
    if most_examples is None:
        most_words = min(most_words, max(words // _FEWEST_BATCHES, 100))
    pool_size = _BATCHES_PER_POOL * most_examples if most_examples else len(examples)

    drawn: list[Example] = []
    for _ in range(math.ceil(pace.passes)):
        drawn += generator.sample(examples, len(examples))
    del drawn[math.ceil(pace.passes * len(examples)) :]
    batches = [
        batch
        for start in range(0, len(drawn), pool_size)
        for batch in cut_batches(drawn[start : start + pool_size], most_words, most_examples)
    ]
    generator.shuffle(batches)
    return batches
