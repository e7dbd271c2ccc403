"""What all runs of a study share, and how one is trained and scored."""

import copy
from collections.abc import Callable, Sequence
from typing import Any

from jmt.config.loading import load_config
from jmt.config.schema import Config
from jmt.inference.model import Model
from jmt.inference.torch_backend import TorchBackend
from jmt.model.devices import keep_cpu_kernels
from jmt.model.network import Network
from jmt.studies.checksums import checksum_of_inputs
from jmt.studies.pairs.overlap import without_scored_sentences
from jmt.studies.pairs.recipe import Recipe
from jmt.tasks.metrics import token_counts
from jmt.training.caching import cache_features
from jmt.training.preparation import build_network, load_data, own_lessons
from jmt.training.schedule import plan_steps
from jmt.training.trainer import Trainer


class Bench:
    """The data of all tasks, and for each seed one untrained network with a head for each.

    So the runs of a seed start from the same weights and vocabulary, and a task takes the same
    batches in each. They differ in nothing but the partner.
    """

    def __init__(self, recipe: Recipe) -> None:
        keep_cpu_kernels()
        self.recipe = recipe
        self.config = load_config(recipe)
        self.as_read = load_data(self.config)
        self.data = without_scored_sentences(self.as_read)
        self.checksum = checksum_of_inputs(self.config, self.data)
        self._untrained: dict[int, Network] = {}

    def untrained(self, seed: int) -> Network:
        """Only the last seed's is kept, as runs come seed by seed."""
        if seed not in self._untrained:
            self._untrained = {seed: build_network(self._run_config(seed), self.data)}
        return self._untrained[seed]

    def train(
        self,
        tasks: Sequence[str],
        steps: int,
        seed: int,
        report: Callable[[str, float], None] = lambda task, share_done: None,
    ) -> tuple[Network, dict[str, list[float]]]:
        """Give each task so many steps. Returns the last weights, and the loss at each step."""
        start, training = self.untrained(seed), self._run_config(seed).training
        network = copy.deepcopy(start, {id(start.blueprint): start.blueprint})
        data = {name: self.data[name] for name in tasks}
        trainer = Trainer(network, own_lessons(network.blueprint, data), training)
        cache_features(trainer, data)
        passes = plan_steps(training, trainer.lessons, steps)
        return network, trainer.train_passes(passes, report=report)

    def score(self, network: Network, name: str) -> dict[str, list[tuple[int, int]]]:
        """The ``token_counts`` of each dev and test sentence."""
        model = Model(network.blueprint, TorchBackend(network))
        task: Any = network.blueprint.tasks[name]
        splits: dict[str, Any] = {"dev": self.data[name].dev, "test": self.data[name].test}
        return {
            split: [
                token_counts(task.gold_tags(gold), predicted.tags[name])
                for gold, predicted in zip(examples, model.annotate(examples, [name]), strict=True)
            ]
            for split, examples in splits.items()
        }

    def _run_config(self, seed: int) -> Config:
        whole_run = {"seed": seed, "epochs": 1, "averaging": 0}
        training = self.config.training.model_copy(update=whole_run)
        return self.config.model_copy(update={"training": training})
