"""A model's scores on labelled examples."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

from jmt.config.section import unknown_name
from jmt.corpus.catalogue import find_corpus
from jmt.corpus.files import is_conllu
from jmt.corpus.sentence import Example, Pair
from jmt.errors import UserError
from jmt.features.blueprint import Blueprint
from jmt.features.runs import read_record
from jmt.inference.model import Model
from jmt.tasks.base import Task
from jmt.tasks.breakdown import Breakdown, break_down
from jmt.tasks.data import has_split, read_file, read_split, read_splits, words_of
from jmt.tasks.registry import task_settings

logger = logging.getLogger(__name__)


@dataclass
class Evaluation:
    task: Task[Any]
    gold: Sequence[Example]
    predicted: Sequence[Example]

    @property
    def scores(self) -> dict[str, float]:
        return self.task.evaluate(self.gold, self.predicted)

    @property
    def breakdown(self) -> Breakdown:
        """The scores of each label, and the commonest confusions."""
        return break_down(chain.from_iterable(map(self.task.decisions, self.gold, self.predicted)))


def evaluate(model: Model, gold: Mapping[str, Sequence[Example]]) -> dict[str, Evaluation]:
    """Predict each task for the words of its gold examples, at once where those are the same."""
    for name, examples in gold.items():
        takes_pairs = name in model.pair_tasks
        if isinstance(examples[0], Pair) != takes_pairs:
            wanted = "pairs" if takes_pairs else "single sentences"
            raise UserError(f"the task {name} takes {wanted}, which this data does not hold")
    predicted: dict[str, list[Example]] = {}
    for names in _groups(model.blueprint, gold):
        predict: Any = model.compare_all if names[0] in model.pair_tasks else model.annotate
        results = list(predict(gold[names[0]], names))
        predicted |= dict.fromkeys(names, results)
    tasks = model.blueprint.tasks
    return {name: Evaluation(tasks[name], gold[name], predicted[name]) for name in gold}


def _groups(blueprint: Blueprint, gold: Mapping[str, Sequence[Example]]) -> Iterable[list[str]]:
    """Tasks with the same words run together, unless one is given more, or makes a second tree."""
    parsers = [name for name in gold if blueprint.tasks[name].unit == "tree"]
    groups = defaultdict(list)
    for name, examples in gold.items():
        is_given_more = blueprint.tasks[name].unit == "frame" or blueprint.features([name])
        is_apart = is_given_more or name in parsers[1:]
        groups[name if is_apart else tuple(map(words_of, examples))].append(name)
    return groups.values()


def own_examples(
    model: Model, folder: Path, names: Sequence[str], split: str
) -> dict[str, list[Example]]:
    """A split of the data that a run's config names. With no names, for each task that has one."""
    entries = read_record(folder)["tasks"]
    gold = {}
    for name in _checked(model, names) or model.tasks:
        settings = task_settings(name, entries[name])
        if settings.corpus:
            find_corpus(settings.corpus).fetch()
        gold[name] = read_split(name, settings, split)
        if not gold[name] and split == "dev" and has_split(settings, "train"):
            gold[name] = read_splits(name, settings).dev
    if lacking := [name for name, examples in gold.items() if not examples]:
        message = f"there is no {split} file for {', '.join(lacking)}"
        if names or len(lacking) == len(gold):
            raise UserError(f"{message}; try {'--split dev, or ' * (split != 'dev')}--data FILE")
        logger.info("Not scored: %s.", message)
    return {name: examples for name, examples in gold.items() if examples}


def file_examples(model: Model, file: Path, names: Sequence[str]) -> dict[str, list[Example]]:
    """Another file, read as each task's own were. With no names, for the tasks that it suits."""
    tasks = model.blueprint.tasks
    in_conllu = is_conllu(file)
    suited = [name for name in tasks if (tasks[name].settings.format == "conllu") == in_conllu]
    if not names and (not suited or (len(suited) > 1 and not in_conllu)):
        raise UserError(f"{file}: say with --task which of {', '.join(tasks)} it has labels for")
    for name in _checked(model, names):
        if in_conllu and name not in suited and tasks[name].unit != "tree":
            raise UserError(f"{file}: the task {name} was not trained on a column of CoNLL-U")
    return {name: read_file(name, tasks[name].settings, file) for name in names or suited}


def _checked(model: Model, names: Sequence[str]) -> Sequence[str]:
    for name in names:
        if name not in model.tasks:
            raise unknown_name("--task", name, "task", model.tasks)
    return names
