"""The graph of a model: what each layer and head reads, and what a set of tasks needs."""

from collections.abc import Iterable, Mapping
from graphlib import CycleError, TopologicalSorter
from typing import Any, Literal, NamedTuple

from jmt.config.embeddings import Distance, Embedding, Feature, Predicate, Transformer
from jmt.config.layers import Layer
from jmt.config.section import unknown_name
from jmt.corpus.spans import OUTSIDE
from jmt.errors import UserError
from jmt.tasks.base import Task

_RELATIVE_TO_HEAD = (Distance, Predicate)


class Part(NamedTuple):
    """A node of the graph. A task has two: its head, and the table of its label embeddings."""

    kind: Literal["embeddings", "layers", "heads", "labels"]
    name: str

    def __str__(self) -> str:
        return f"{self.kind}/{self.name}"


class Topology:
    """A checked graph, in which every task names its layer and the labels that its head reads."""

    def __init__(
        self,
        embeddings: Mapping[str, Embedding],
        layers: Mapping[str, Layer],
        tasks: Mapping[str, Task[Any]],
    ) -> None:
        self._embeddings, self._layers, self._tasks = embeddings, layers, tasks
        self.inputs: dict[Part, list[Part]] = {Part("embeddings", name): [] for name in embeddings}
        for name, layer in layers.items():
            self.inputs[Part("layers", name)] = self._layer_inputs(name, layer)
        for name, task in tasks.items():
            self.inputs[Part("heads", name)] = self._head_inputs(task)
            self.inputs[Part("labels", name)] = [Part("heads", name)]
        try:
            self._order = list(TopologicalSorter(self.inputs).static_order())
            TopologicalSorter(self.inputs | self._supplies()).prepare()
        except CycleError as error:
            cycle = [part for part in error.args[1] if part.kind != "labels"]
            keys = [f"{'tasks' if kind == 'heads' else kind}.{name}" for kind, name in cycle]
            raise UserError(f"{keys[0]}: these form a cycle: {' → '.join(keys)}") from None
        self._check_all_are_used()
        self._check_heads_are_given()
        self._check_pairs_are_given()
        self._check_trees_are_pooled()
        self._check_names_are_free()

    def depth(self, task: str) -> int:
        """How many BiLSTMs a task uses."""
        layers = [self._layers[part.name] for part in self.below([task]) if part.kind == "layers"]
        return sum(layer.depth for layer in layers if layer.type != "projection")

    def needed(self, parts: Iterable[Part]) -> list[Part]:
        """The given parts and all that they depend on, each once and after its inputs."""
        wanted = set(parts)
        for part in reversed(self._order):
            if part in wanted:
                wanted.update(self.inputs[part])
        return [part for part in self._order if part in wanted]

    def below(self, tasks: Iterable[str]) -> list[Part]:
        """What the given tasks need, their heads included."""
        return self.needed(Part("heads", task) for task in tasks)

    def pair_readers(self, part: Part) -> list[str]:
        """The embeddings under a part that read the two sentences of a pair together."""
        names = (name for kind, name in self.needed([part]) if kind == "embeddings")
        return [
            name
            for name in names
            if isinstance(own := self._embeddings[name], Transformer) and own.reads_pairs
        ]

    def anchored(self, task: str) -> list[Part]:
        """What successive regularization holds near its snapshot in a task's pass.

        That is all it shares with the tasks before it; for the first, the shared embeddings.
        """
        names = list(self._tasks)
        earlier = names[: names.index(task)]
        shared = set(self.below(earlier or names[1:]))
        return [
            part
            for part in self.below([task])
            if part in shared and (earlier or part.kind == "embeddings")
        ]

    def _supplies(self) -> dict[Part, list[Part]]:
        """The inputs of the parts that, in prediction, wait for another task's decisions."""
        supplies = {}
        for name, embedding in self._embeddings.items():
            if isinstance(embedding, Feature) and embedding.task:
                key = f"embeddings.{name}.task"
                supplies[Part("embeddings", name)] = self._labels(key, [embedding.task], "word")
        for name, task in self._tasks.items():
            heads = [self._supplier(f"tasks.{name}.heads_from", own) for own in task.suppliers]
            supplies[Part("heads", name)] = self.inputs[Part("heads", name)] + heads
        return supplies

    def _supplier(self, key: str, name: str) -> Part:
        known = {own: task for own, task in self._tasks.items() if task.unit in ("word", "tree")}
        if name not in known:
            raise unknown_name(key, name, "tagging or dependency task", known)
        if known[name].unit == "word" and OUTSIDE not in known[name].labels:
            cause = f"{name} has no label {OUTSIDE}, so it would take every word for a predicate"
            raise UserError(f"{key}: {cause}")
        return Part("heads", name)

    def _check_all_are_used(self) -> None:
        used = self.below(self._tasks)
        for part in self.inputs:
            if part.kind in ("embeddings", "layers") and part not in used:
                raise UserError(f"{part.kind}.{part.name}: no task depends on it")

    def _check_heads_are_given(self) -> None:
        headless = [name for name, task in self._tasks.items() if task.unit != "frame"]
        for task in headless:
            for kind, name in self.below([task]):
                if kind == "embeddings" and isinstance(self._embeddings[name], _RELATIVE_TO_HEAD):
                    raise UserError(
                        f"embeddings.{name}: it needs a given head for each word, so only a dual "
                        f"task may depend on it, and {task} does; list the layers"
                    )

    def _check_pairs_are_given(self) -> None:
        for task in self._tasks.values():
            if task.unit != "pair" and (names := self.pair_readers(Part("heads", task.name))):
                raise UserError(
                    f"embeddings.{names[0]}: it reads pairs, so only a task on pairs may depend "
                    f"on it, and {task.name} does; list the layers"
                )

    def _check_trees_are_pooled(self) -> None:
        for task in self._tasks.values():
            is_pooled = task.settings.type in ("classification", "similarity")
            for kind, name in [] if is_pooled else self.below([task.name]):
                if kind == "layers" and self._layers[name].tree:
                    raise UserError(
                        f"tasks.{task.name}: it depends on the layer {name}, whose tree gives one "
                        "vector for a whole sentence; only a classification or similarity task may"
                    )

    def _check_names_are_free(self) -> None:
        """A tree's confidences go under two names, beside those of the taggers."""
        units = {name: task.unit for name, task in self._tasks.items()}
        for name in ("heads", "relations"):
            if units.get(name) == "word" and "tree" in units.values():
                raise UserError(
                    f"tasks.{name}: the parser's results have this name; choose another"
                )

    def _layer_inputs(self, name: str, layer: Layer) -> list[Part]:
        if name in self._embeddings:
            raise UserError(f"layers.{name}: an embedding has the same name")
        for source in layer.inputs:
            if source not in (known := [*self._embeddings, *self._layers]):
                raise unknown_name(f"layers.{name}.inputs", source, "embedding or layer", known)
        sources = [
            Part("layers" if source in self._layers else "embeddings", source)
            for source in layer.inputs
        ]
        return sources + self._labels(f"layers.{name}.labels", layer.labels, "word")

    def _head_inputs(self, task: Task[Any]) -> list[Part]:
        key, layer, labels = f"tasks.{task.name}", task.settings.layer, task.settings.labels
        if layer not in self._layers:
            raise unknown_name(f"{key}.layer", layer, "layer", self._layers)
        if labels and task.unit not in ("sentence", "pair"):
            raise UserError(f"{key}.labels: word-level labels feed layers, not heads")
        return [Part("layers", layer), *self._labels(f"{key}.labels", labels, task.unit)]

    def _labels(self, key: str, names: list[str], unit: str) -> list[Part]:
        known = [name for name, task in self._tasks.items() if task.unit == unit]
        for name in names:
            if name not in known:
                raise unknown_name(key, name, f"task with a label per {unit} called", known)
        return [Part("labels", name) for name in names]
