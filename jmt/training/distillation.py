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
from jmt.features.folder import WEIGHTS, read_blueprint
from jmt.features.hub import find_model
from jmt.files import reading, write_atomically
from jmt.inference.loading import load
from jmt.inference.model import Model
from jmt.inference.torch_backend import TorchBackend
from jmt.model.devices import mixed_precision
from jmt.model.transformer import TransformerEmbedding
from jmt.model.weights import load_network
from jmt.tasks.base import Task
from jmt.tasks.data import Splits, words_of
from jmt.training.display import track
from jmt.training.schedule import Lesson

logger = logging.getLogger(__name__)

TAUGHT = "taught.jsonl"
"""The data's digest, then the teacher's labels: kept until the run ends, so that it can resume."""

_TEACHER = "distillation.teacher"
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
    held_out = _held_out(data)  # A pair gives away each of its sentences.
    apart = (each for each in examples if held_out.isdisjoint(map(_key, each.sentences)))
    kept = _usable(apart, held_out)
    logger.info("Unlabelled text: %d of %d examples are usable.", len(kept), len(examples))
    return kept


def plan_course(
    settings: Distillation, student: Blueprint, trained: Collection[str], text: list[Example]
) -> Course:
    """Check that the teacher can teach: the tasks that it shares by name, if they need no input."""
    try:
        folder = find_model(settings.teacher)
        teacher = read_blueprint(folder)
        if not (folder / WEIGHTS).exists():
            raise UserError(f"{folder}: it has no {WEIGHTS}")
    except UserError as error:
        raise UserError(f"{_TEACHER}: {error}") from None
    shared = [
        name
        for name in trained
        if name in teacher.tasks
        and student.tasks[name].unit != "frame"
        and not (student.features([name]) or teacher.features([name]))
    ]
    if not shared:
        raise UserError(f"{_TEACHER}: it has no task to teach of {', '.join(trained)}")
    for name in shared:
        if not _can_teach(teacher.tasks[name], student.tasks[name]):
            raise UserError(f"{_TEACHER}: its {name} has other labels than that task here")
    parsers = [name for name in shared if student.tasks[name].unit == "tree"]
    return Course(settings, folder, [name for name in shared if name not in parsers[1:]], text)


def _can_teach(taught: Task[Any], own: Task[Any]) -> bool:
    """The student needs at least half of the teacher's labels. It skips the others."""
    known = len({*own.labels} & {*taught.labels}) / len(taught.labels)
    return type(own) is type(taught) and own.unit == taught.unit and known >= 0.5


def take_lessons(
    course: Course,
    student: Blueprint,
    data: Mapping[str, Splits],
    data_digest: str,
    folder: Path,
    training: Training,
    device: torch.device,
) -> dict[str, Lesson]:
    """One lesson for sentences and one for pairs, each for all their tasks at once."""
    path, header = folder / TAUGHT, orjson.dumps({"data_digest": data_digest})
    lines = path.read_bytes().splitlines() if path.exists() else []
    if lines[:1] != [header]:
        with mixed_precision(device, training.precision):
            lines = [header, *map(_line, _teach(course, student, data, device))]
        write_atomically(path, b"\n".join(lines) + b"\n")
    with reading(path):
        examples = [to_example(orjson.loads(line), TAUGHT) for line in lines[1:]]
    lessons = {}
    for name, of_pairs in (("(taught sentences)", False), ("(taught pairs)", True)):
        if own := [example for example in examples if isinstance(example, Pair) == of_pairs]:
            lessons[name] = Lesson(_tasks_for(course, student, of_pairs), own, course.settings)
    return lessons


def _teach(
    course: Course, student: Blueprint, data: Mapping[str, Splits], device: torch.device
) -> Iterator[Example]:
    teacher = _load_teacher(course, device)
    gold = {name: {_key(each): each for each in data[name].train} for name in course.tasks}
    corpora = [example for splits in data.values() for example in splits.train]
    sides = [side for example in corpora if isinstance(example, Pair) for side in example.sentences]
    candidates = _usable([*corpora, *sides, *course.text], _held_out(data))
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


def _load_teacher(course: Course, device: torch.device) -> Model:
    if not course.settings.cache:
        return load(course.teacher, device=str(device))
    network = load_network(read_blueprint(course.teacher), course.teacher).to(device)
    for module in network.modules():
        if isinstance(module, TransformerEmbedding):
            module.start_caching(course.settings.cache)
    return Model(network.blueprint, TorchBackend(network))


def _tasks_for(course: Course, student: Blueprint, of_pairs: bool) -> list[str]:
    return [name for name in course.tasks if (student.tasks[name].unit == "pair") == of_pairs]


def _keep_gold(task: Task[Any], gold: Any, example: Any) -> None:
    if task.unit == "tree":
        example.heads, example.relations = gold.heads, gold.relations
    for field in ("tags", "labels", "scores"):
        if task.name in getattr(example, field, ()):
            getattr(example, field)[task.name] = getattr(gold, field)[task.name]


def _usable(examples: Iterable[Example], held_out: set[tuple[str, ...]]) -> list[Example]:
    """The first of each set of copies, if it has words and is in no dev or test data."""
    seen, kept = set(held_out), []
    for example in examples:
        if all(key := _key(example)) and key not in seen:
            seen.add(key)
            kept.append(example)
    return kept


def _held_out(data: Mapping[str, Splits]) -> set[tuple[str, ...]]:
    examples = [example for splits in data.values() for example in (*splits.dev, *splits.test)]
    keys = {_key(each) for example in examples for each in (example, *example.sentences)}
    return keys | {key[::-1] for key in keys}  # A pair the other way round gives as much away.


def _key(example: Example) -> tuple[str, ...]:
    """The same for copies that differ only in case, or in how they are split into words."""
    return tuple("".join(words).casefold() for words in words_of(example))


def _line(example: Example) -> bytes:
    decisions = {key: value for key, value in to_json(example).items() if key in _DECISIONS}
    return orjson.dumps(decisions)
