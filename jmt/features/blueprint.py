"""Everything about a model but its weights."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from jmt.config.network import Embedding, Layer
from jmt.features.batching import Featurizer
from jmt.features.lexicons import Lexicon
from jmt.features.topology import Part, Topology
from jmt.tasks.base import Task

VECTOR = ".vector"
"""Asks for sentence vectors among a request's tasks. No task can have this name."""


@dataclass
class Blueprint:
    embeddings: dict[str, Embedding]
    lexicons: dict[str, Lexicon]
    layers: dict[str, Layer]
    tasks: dict[str, Task[Any]]
    topology: Topology = field(init=False)
    featurize: Featurizer = field(init=False)

    def __post_init__(self) -> None:
        self.topology = Topology(self.embeddings, self.layers, self.tasks)
        self.featurize = Featurizer(self.lexicons)

    @property
    def vector_layer(self) -> Part:
        """Where sentence vectors come from: the lowest layer that is pooled, or else the top."""
        tasks = list(self.tasks.values())
        pooled = (task for task in tasks if task.unit in ("sentence", "pair"))
        return Part("layers", next(pooled, tasks[-1]).settings.layer)

    @property
    def sentence_tasks(self) -> list[str]:
        """The tasks that apply to a single sentence."""
        return [name for name, task in self.tasks.items() if task.unit != "pair"]

    def plan(self, request: Iterable[str]) -> list[Part]:
        """The parts to run for some tasks, and perhaps ``VECTOR``."""
        return self.topology.needed(
            self.vector_layer if name == VECTOR else Part("heads", name) for name in request
        )
