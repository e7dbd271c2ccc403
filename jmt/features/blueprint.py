"""Everything about a model but its weights."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

from jmt.config.embeddings import Embedding, Feature
from jmt.config.layers import Layer, Tree
from jmt.errors import UserError
from jmt.features.batching import Featurizer
from jmt.features.lexicons import Lexicon
from jmt.features.places import Places
from jmt.features.topology import Part, Topology
from jmt.tasks.base import Task

VECTOR = ".vector"
"""Asks for sentence vectors among a request's tasks. No task can have this name."""


@dataclass
class Blueprint:
    embeddings: dict[str, Embedding]
    lexicons: dict[str, Lexicon | Places]
    layers: dict[str, Layer]
    tasks: dict[str, Task[Any]]
    topology: Topology = field(init=False)
    featurize: Featurizer = field(init=False)

    def __post_init__(self) -> None:
        self.topology = Topology(self.embeddings, self.layers, self.tasks)
        gives_heads = any(task.unit == "frame" for task in self.tasks.values())
        gives_heads |= any(tree.needs_trees for tree in self.trees(self.tasks).values())
        self.featurize = Featurizer(self.lexicons, gives_heads)

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        """Another process gets none of the words that were met here."""
        return Blueprint, (self.embeddings, self.lexicons, self.layers, self.tasks)

    @property
    def vector_layer(self) -> Part:
        """Where sentence vectors come from: the lowest layer that is pooled, or else the top.

        If that reads a pair together, the nearest layer that reads one sentence stands in.
        """
        tasks = list(self.tasks.values())
        pooled = (task for task in tasks if task.unit in ("sentence", "pair"))
        top = [task for task in tasks if task.unit != "frame"] or tasks
        chosen = Part("layers", next(pooled, top[-1]).settings.layer)
        for part in reversed(self.plan(self.tasks) + self.topology.needed([chosen])):
            if part.kind == "layers" and not self.topology.pair_readers(part):
                return part
        raise UserError("this model has no sentence vectors: all its layers read pairs")

    @property
    def sentence_tasks(self) -> list[str]:
        """The tasks that apply to a single sentence."""
        return [name for name, task in self.tasks.items() if task.unit != "pair"]

    def features(self, request: Iterable[str]) -> dict[str, Feature]:
        """The feature embeddings that some tasks depend on."""
        names = (part.name for part in self.plan(request) if part.kind == "embeddings")
        return {name: own for name in names if isinstance(own := self.embeddings[name], Feature)}

    def given_features(self, request: Iterable[str]) -> list[str]:
        """Those that no task supplies, of these tasks and of the ones that supply them."""
        features = self.features(chain(*self.stages(request)))
        return [name for name, feature in features.items() if not feature.task]

    def trees(self, request: Iterable[str]) -> dict[str, Tree]:
        """The trees that some tasks depend on, under the names of their layers."""
        names = (part.name for part in self.plan(request) if part.kind == "layers")
        return {name: tree for name in names if (tree := self.layers[name].tree)}

    def stages(self, request: Iterable[str]) -> list[list[str]]:
        """The requests to run in turn, so that a task comes after those that supply it.

        Most models need one. A task whose sentences expand into frames has a stage to itself.
        """
        stages: dict[tuple[int, str], list[str]] = {}
        levels: dict[str, int] = {}

        def place(name: str) -> int:
            if name not in levels:
                task = self.tasks.get(name)
                suppliers = [own.task for own in self.features([name]).values() if own.task]
                suppliers += task.suppliers if task else []
                levels[name] = 1 + max(map(place, suppliers), default=0)
                alone = name if task and task.unit == "frame" else ""
                stages.setdefault((levels[name], alone), []).append(name)
            return levels[name]

        for name in request:
            place(name)
        return [stages[key] for key in sorted(stages)]

    def plan(self, request: Iterable[str]) -> list[Part]:
        """The parts to run for some tasks, and perhaps ``VECTOR``."""
        return self.topology.needed(
            self.vector_layer if name == VECTOR else Part("heads", name) for name in request
        )
