"""From a config to its data and an untrained network. Nothing is written to the run yet."""

import logging
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import torch

from jmt.config.schema import Config
from jmt.config.section import unknown_name
from jmt.corpus.catalogue import catalogue
from jmt.corpus.files import is_conllu
from jmt.corpus.sentence import Example
from jmt.errors import UserError
from jmt.features.blueprint import Blueprint
from jmt.features.topology import Part
from jmt.features.wiring import wire
from jmt.model.network import Network
from jmt.tasks.base import Task, is_one_per_word
from jmt.tasks.data import Splits, count_overlaps, digest, find_source, read_splits
from jmt.tasks.registry import TASK_TYPES, task_settings
from jmt.training.distillation import Course, plan_course, read_text
from jmt.training.growth import Start, copy_weights, guarded_parts
from jmt.training.parsing import with_trees
from jmt.training.schedule import Lesson
from jmt.training.sources import count_words, prepare_embedding

logger = logging.getLogger(__name__)


class Prepared(NamedTuple):
    """All that a run needs, checked. ``data`` has the tasks that are trained."""

    data: dict[str, Splits]
    network: Network
    course: Course | None

    def digest(self) -> str:
        """A checksum of all that the run learns from."""
        text = self.course.text if self.course else []
        return digest({**self.data, "(text)": Splits(text, [], [])})


def prepare(config: Config, start: Start | None) -> Prepared:
    data = load_data(config, start)
    text = read_text(config.distillation, data) if config.distillation else []
    network = build_network(config, data, start, text)
    data = {name: with_trees(network.blueprint, name, splits) for name, splits in data.items()}
    if config.distillation is None:
        return Prepared(data, network, None)
    return Prepared(data, network, plan_course(config.distillation, network.blueprint, data, text))


def load_data(config: Config, start: Start | None = None) -> dict[str, Splits]:
    """Download the corpora that are missing, then read and check every file."""
    settings = {name: task_settings(name, values) for name, values in config.tasks.items()}
    for name, task in settings.items():
        if not (task.passes or (start and name in start.blueprint.tasks)):
            raise UserError(f"tasks.{name}.passes: only a task of start_from may have 0")
    settings = {name: task for name, task in settings.items() if task.passes}
    if not settings:
        raise UserError("tasks: every task has 0 passes, so there is nothing to train")
    if config.training.select not in (None, *settings):
        raise unknown_name("training.select", config.training.select, "task", settings)
    for corpus, name in {task.corpus: name for name, task in settings.items()}.items():
        if corpus is not None:
            if corpus not in catalogue():
                raise unknown_name(f"tasks.{name}.corpus", corpus, "corpus", catalogue())
            catalogue()[corpus].fetch()

    data = {name: read_splits(name, task) for name, task in settings.items()}
    for name, splits in data.items():
        logger.info("%s: %d training, %d dev and %d test examples.", name, *map(len, splits))
    overlaps = defaultdict(list)
    for (tested, trained), count in count_overlaps(data).items():
        overlaps[tested].append(f"{count} in that of {trained}")
    for tested, counts in overlaps.items():
        logger.info("%s: test examples also in training data: %s.", tested, ", ".join(counts))
    return data


def build_network(
    config: Config,
    data: Mapping[str, Splits],
    start: Start | None = None,
    text: Sequence[Example] = (),
) -> Network:
    """Its vocabularies have the words of the training data, and of any unlabelled text."""
    layers, tasks = wire(config, {name: _task(config, name, data, start) for name in config.tasks})
    examples = [*(example for splits in data.values() for example in splits.train), *text]
    words = count_words(examples)
    old = start.blueprint.lexicons if start else {}
    guarded = guarded_parts(start.blueprint, data) if start else []
    sources = {
        name: prepare_embedding(
            name, settings, examples, words, old.get(name), Part("embeddings", name) in guarded
        )
        for name, settings in config.embeddings.items()
    }
    embeddings = {name: source.settings for name, source in sources.items()}
    lexicons = {name: source.lexicon for name, source in sources.items()}
    blueprint = Blueprint(embeddings, lexicons, layers, tasks)
    for name, splits in data.items():
        _check_features(blueprint, name, splits)

    torch.manual_seed(config.training.seed)
    network = Network(blueprint)
    for name, source in sources.items():
        if source.pretrained:
            module: Any = network.module(Part("embeddings", name))
            module.fill(*source.pretrained)
    if start:
        copy_weights(start, network)
    return network


def own_lessons(blueprint: Blueprint, data: Mapping[str, Splits]) -> dict[str, Lesson]:
    """Each task on its own training data."""
    tasks = [blueprint.tasks[name] for name in data]
    return {
        task.name: Lesson([task.name], task.instances(data[task.name].train), task.settings)
        for task in tasks
    }


def _task(config: Config, name: str, data: Mapping[str, Splits], start: Start | None) -> Task[Any]:
    settings = task_settings(name, config.tasks[name])
    old = start.blueprint.tasks.get(name) if start else None
    if old and name not in data:
        return old
    source = find_source(settings, "train")
    if isinstance(source, Path) and is_conllu(source) and not settings.format:
        settings = settings.model_copy(update={"format": "conllu"})  # Its labels go back there.
    task = TASK_TYPES[settings.type].from_examples(name, settings, data[name].train)
    if old and old.unit != task.unit:
        raise UserError(f"tasks.{name}: in the model of start_from, it labels each {old.unit}")
    return replace(old, settings=settings).extended(data[name].train) if old else task


def _check_features(blueprint: Blueprint, task: str, splits: Splits) -> None:
    needed = dict.fromkeys([*blueprint.features([task]), *blueprint.given_features([task])])
    key = f"tasks.{task}.features"
    for name in blueprint.tasks[task].settings.features.keys() - needed.keys():
        raise unknown_name(key, name, "feature embedding below this task called", needed)
    for name in needed:
        for example in (*splits.train, *splits.dev):
            if not all(
                is_one_per_word(own.features.get(name), str, own) for own in example.sentences
            ):
                raise UserError(f"{key}: {task} depends on the feature {name}; give its column")
