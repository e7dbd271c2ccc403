"""Training examples that a teacher labels: unlabelled text, and each corpus for the other tasks."""

import logging
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import orjson
import torch

from jmt.config.training import Distillation, Training
from jmt.corpus.catalogue import find_corpus
from jmt.corpus.reading import read_input
from jmt.corpus.records import to_example
from jmt.corpus.sentence import Example, Pair
from jmt.corpus.writing import to_json
from jmt.errors import UserError
from jmt.features.blueprint import Blueprint
from jmt.features.folder import read_blueprint, reading
from jmt.features.hub import find_model
from jmt.files import write_atomically
from jmt.inference.loading import load
from jmt.model.devices import mixed_precision
from jmt.tasks.base import Task
from jmt.tasks.data import Splits, words_of
from jmt.training.display import track
from jmt.training.schedule import Lesson

logger = logging.getLogger(__name__)

TAUGHT = "taught.jsonl"
"""The teacher's labels, kept until the run ends so that it can be resumed."""

_DECISIONS = ("first", "second", "words", "tags", "heads", "relations", "labels", "scores")


class Course(NamedTuple):
    """What a teacher is to label, and for which tasks."""

    settings: Distillation
    teacher: Path
    tasks: list[str]
    text: list[Example]


def read_text(settings: Distillation, data: Mapping[str, Splits]) -> list[Example]:
    """The unlabelled examples, but for any that is in a task's dev or test data."""
    paths = [Path(file) for file in settings.text]
    for name in settings.corpora:
        corpus = find_corpus(name)
        if "train" not in corpus.files:
            raise UserError(f"distillation.corpora: {name} has no training split")
        corpus.fetch()
        paths.append(corpus.splits["train"])
    examples = [example for path in paths for example in read_input(path)]
    kept = _usable(examples, data)
    logger.info("Unlabelled text: %d of %d examples are usable.", len(kept), len(examples))
    return kept


def plan_course(
    settings: Distillation, student: Blueprint, trained: Collection[str], text: list[Example]
) -> Course:
    """Check that the teacher can teach: the tasks that it shares by name, if they need no input."""
    try:
        folder = find_model(settings.teacher)
        teacher = read_blueprint(folder)
    except UserError as error:
        raise UserError(f"distillation.teacher: {error}") from None
    shared = [
        name
        for name in trained
        if name in teacher.tasks
        and student.tasks[name].unit != "frame"
        and not (student.features([name]) or teacher.features([name]))
    ]
    if not shared:
        raise UserError(f"distillation.teacher: it has no task to teach of {', '.join(trained)}")
    for name in shared:
        own, taught = student.tasks[name], teacher.tasks[name]
        if own.unit != taught.unit or len({*own.labels} & {*taught.labels}) * 2 < len(
            taught.labels
        ):
            raise UserError(
                f"distillation.teacher: its {name} has other labels than that task here"
            )
    return Course(settings, folder, shared, text)


def take_lessons(
    course: Course,
    student: Blueprint,
    data: Mapping[str, Splits],
    folder: Path,
    training: Training,
    device: torch.device,
) -> dict[str, Lesson]:
    """One lesson for sentences and one for pairs, each for all their tasks at once."""
    if not (folder / TAUGHT).exists():
        with mixed_precision(device, training.precision):
            lines = map(_line, _teach(course, student, data, device))
            write_atomically(folder / TAUGHT, b"".join(lines))
    with reading(folder / TAUGHT) as path:
        examples = [
            to_example(orjson.loads(line), TAUGHT) for line in path.read_bytes().splitlines()
        ]
    lessons = {}
    for name, of_pairs in (("(taught sentences)", False), ("(taught pairs)", True)):
        if own := [example for example in examples if isinstance(example, Pair) == of_pairs]:
            lessons[name] = Lesson(_tasks_for(course, student, of_pairs), own, course.settings)
    return lessons


def _teach(
    course: Course, student: Blueprint, data: Mapping[str, Splits], device: torch.device
) -> Iterator[Example]:
    teacher = load(course.teacher, device=str(device))
    gold = {name: {_key(each): each for each in data[name].train} for name in course.tasks}
    corpora = [example for splits in data.values() for example in splits.train]
    sides = [side for example in corpora if isinstance(example, Pair) for side in example.sentences]
    candidates = _usable([*corpora, *sides, *course.text], data)
    for of_pairs in (False, True):
        tasks = _tasks_for(course, student, of_pairs)
        lacking = [
            example
            for example in candidates
            if isinstance(example, Pair) == of_pairs
            and any(_key(example) not in gold[name] for name in tasks)
        ]
        if lacking:
            label: Any = teacher.compare_all if of_pairs else teacher.annotate
            for example in track(
                label(lacking, tasks), f"The teacher labels {len(lacking):,} examples", len(lacking)
            ):
                for name in tasks:
                    known = gold[name].get(_key(example))
                    if known and words_of(known) == words_of(example):
                        _keep_gold(student.tasks[name], known, example)
                yield example


def _tasks_for(course: Course, student: Blueprint, of_pairs: bool) -> list[str]:
    return [name for name in course.tasks if (student.tasks[name].unit == "pair") == of_pairs]


def _keep_gold(task: Task[Any], gold: Any, example: Any) -> None:
    if task.unit == "tree":
        example.heads, example.relations = gold.heads, gold.relations
    for field in ("tags", "labels", "scores"):
        if task.name in getattr(example, field, ()):
            getattr(example, field)[task.name] = getattr(gold, field)[task.name]


def _usable(examples: Iterable[Example], data: Mapping[str, Splits]) -> list[Example]:
    """The first of each set of copies, if it has words and is in no dev or test data."""
    held_out = [example for splits in data.values() for example in (*splits.dev, *splits.test)]
    seen = {*map(_key, held_out), *(_key(side) for each in held_out for side in each.sentences)}
    kept = []
    for example in examples:
        if all(key := _key(example)) and key not in seen:
            seen.add(key)
            kept.append(example)
    return kept


def _key(example: Example) -> tuple[str, ...]:
    """The same for copies that differ only in case, or in how they are split into words."""
    return tuple("".join(words).casefold() for words in words_of(example))


def _line(example: Example) -> bytes:
    decisions = {key: value for key, value in to_json(example).items() if key in _DECISIONS}
    return orjson.dumps(decisions) + b"\n"
