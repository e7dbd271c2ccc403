"""A model's scores on labelled examples."""

import logging
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

from jmt.config.section import unknown_name
from jmt.corpus.catalogue import find_corpus
from jmt.corpus.files import extension
from jmt.corpus.sentence import NO_LABEL, Example, Pair
from jmt.corpus.spans import OUTSIDE
from jmt.errors import UserError
from jmt.features.runs import read_record
from jmt.inference.model import Model
from jmt.tasks.base import Task
from jmt.tasks.breakdown import Breakdown, break_down
from jmt.tasks.data import find_source, read_file, read_split, read_splits, words_of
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

    def conlleval_lines(self) -> Iterator[str]:
        """``word gold predicted`` for each word, with ``O`` twice where it has no gold label."""
        name, instances = self.task.name, self.task.instances
        for gold, predicted in zip(instances(self.gold), instances(self.predicted), strict=True):
            for row in zip(gold.words, gold.tags[name], predicted.tags[name], strict=True):
                cells = row if row[1] != NO_LABEL else (row[0], OUTSIDE, OUTSIDE)
                yield " ".join("_".join(cell.split()) or "_" for cell in cells) + "\n"
            yield "\n"


def evaluate(model: Model, gold: Mapping[str, Sequence[Example]]) -> dict[str, Evaluation]:
    """Predict each task for the words of its gold examples, at once where those are the same."""
    tasks = model.blueprint.tasks
    parsers = [name for name in gold if tasks[name].unit == "tree"]
    groups = defaultdict(list)
    for name, examples in gold.items():
        takes_pairs = name in model.pair_tasks
        if isinstance(examples[0], Pair) != takes_pairs:
            wanted = "pairs" if takes_pairs else "single sentences"
            raise UserError(f"the task {name} takes {wanted}, which this data does not hold")
        is_apart = (
            tasks[name].unit == "frame" or name in parsers[1:] or model.blueprint.features([name])
        )
        groups[name if is_apart else tuple(map(words_of, examples))].append(name)
    results: dict[str, Evaluation] = {}
    for names in groups.values():
        predict: Any = model.compare_all if names[0] in model.pair_tasks else model.annotate
        predicted = list(predict(gold[names[0]], names))
        results |= {name: Evaluation(tasks[name], gold[name], predicted) for name in names}
    return {name: results[name] for name in gold}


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
        if not gold[name] and split == "dev" and find_source(settings, "train"):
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
    is_conllu = extension(file) == ".conllu"
    suited = [name for name in tasks if (tasks[name].settings.format == "conllu") == is_conllu]
    if not names and (not suited or (len(suited) > 1 and not is_conllu)):
        raise UserError(f"{file}: say with --task which of {', '.join(tasks)} it has labels for")
    for name in _checked(model, names):
        if is_conllu and name not in suited and tasks[name].unit != "tree":
            raise UserError(f"{file}: the task {name} was not trained on a column of CoNLL-U")
    return {name: read_file(name, tasks[name].settings, file) for name in names or suited}


def _checked(model: Model, names: Sequence[str]) -> Sequence[str]:
    for name in names:
        if name not in model.tasks:
            raise unknown_name("--task", name, "task", model.tasks)
    return names
