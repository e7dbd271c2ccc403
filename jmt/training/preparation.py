"""From a config to its data and an untrained network. Nothing is written to the run yet."""

import logging
from collections import Counter, defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import cast

import torch

from jmt.config.network import Pieces
from jmt.config.schema import Config
from jmt.config.section import unknown_name
from jmt.corpus.catalogue import catalogue
from jmt.corpus.files import extension
from jmt.features.blueprint import Blueprint
from jmt.features.lexicons import Lexicon, Vocabulary
from jmt.features.pretrained import load_pieces
from jmt.features.topology import Part
from jmt.features.wiring import wire
from jmt.model.embeddings import FrozenEmbedding
from jmt.model.network import Network
from jmt.tasks.data import Splits, count_overlaps, find_source, read_splits
from jmt.tasks.registry import TASK_TYPES, task_settings

logger = logging.getLogger(__name__)


def load_data(config: Config) -> dict[str, Splits]:
    """Download the corpora that are missing, then read and check every file."""
    settings = {name: task_settings(name, values) for name, values in config.tasks.items()}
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


def build_network(config: Config, data: Mapping[str, Splits]) -> Network:
    tasks = {}
    for name, values in config.tasks.items():
        settings = task_settings(name, values)
        source = find_source(settings, "train")
        if isinstance(source, Path) and extension(source) == ".conllu" and not settings.format:
            settings = settings.model_copy(update={"format": "conllu"})  # Its labels go back there.
        tasks[name] = TASK_TYPES[settings.type].from_examples(name, settings, data[name].train)
    layers, tasks = wire(config, tasks)

    embeddings, words = dict(config.embeddings), _count_words(data)
    lexicons: dict[str, Lexicon] = {}
    pretrained = {}
    for name, embedding in config.embeddings.items():
        if isinstance(embedding, Pieces):
            lexicons[name], pretrained[name] = load_pieces(f"embeddings.{name}.source", embedding)
            embeddings[name] = embedding.model_copy(update={"width": pretrained[name].shape[1]})
        else:
            lexicons[name] = Vocabulary.from_words(embedding, words)

    torch.manual_seed(config.training.seed)
    network = Network(Blueprint(embeddings, lexicons, layers, tasks))
    for name, vectors in pretrained.items():
        cast(FrozenEmbedding, network.module(Part("embeddings", name))).fill(vectors)
    return network


def _count_words(data: Mapping[str, Splits]) -> Counter[str]:
    """Count a sentence once however many tasks have it, so that rare words stay rare."""
    sentences = dict.fromkeys(
        tuple(sentence.words)
        for splits in data.values()
        for example in splits.train
        for sentence in example.sentences
    )
    return Counter(word for words in sentences for word in words)
