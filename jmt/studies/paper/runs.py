"""The runs behind the tables: a base config with some of its tasks, overrides and a seed."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from jmt.config.loading import ConfigSource, load_config
from jmt.config.schema import Config
from jmt.config.task import SPLITS
from jmt.errors import UserError
from jmt.features.pretrained import open_source
from jmt.inference.evaluation import evaluate
from jmt.inference.loading import load
from jmt.studies.checksums import checksum_of_inputs
from jmt.studies.paper.design import TASKS, design
from jmt.studies.paper.tallies import spelling, tally_examples
from jmt.studies.runner import Job, Result
from jmt.tasks.data import read_splits
from jmt.tasks.registry import task_settings
from jmt.training.preparation import load_data
from jmt.training.run import train_into_folder

_NARROW = ["embeddings.words.width=8", "embeddings.characters.width=8", "encoder.units=8"]


class Runs:
    """Checks the base config and its data once, before anything is trained."""

    def __init__(self, source: ConfigSource, overrides: Sequence[str], seeds: int | None) -> None:
        self._source, self._overrides, self._seeds = source, overrides, seeds
        self.base = load_config(source, overrides)
        _check(self.base)
        self.data = load_data(self.base)
        for name, splits in self.data.items():
            if not splits.test:
                raise UserError(f"tasks.{name}.test: the tables need a test file")
        if pretrained := getattr(self.base.embeddings["words"], "source", None):
            open_source("embeddings.words.source", pretrained)
        self._checksum = checksum_of_inputs(self.base, self.data)

    def jobs(self, model: str, task: str) -> list[Job]:
        """For each seed, the run in which one of the design's models learns a task."""
        variant = design().models[model]
        tasks = variant.trained_with(task)
        changes = [*self._overrides, *variant.set]
        changes += [f"tasks.{name}=null" for name in self.base.tasks if name not in tasks]
        changes += ["training.select=null"] * (self.base.training.select not in tasks)
        name = model if variant.tasks else f"{model}: {task}"
        cost = sum(depth * self._words(own) for depth, own in enumerate(tasks, 1))
        jobs = []
        for offset in range(self._seeds or variant.seeds):
            seed = self.base.training.seed + offset
            config = load_config(self._source, [*changes, f"training.seed={seed}"])
            given = config.model_dump(mode="json", exclude_unset=True)
            arguments = {"settings": given, "data_checksum": self._checksum}
            jobs.append(Job(f"{name}, seed {seed}", train_and_tally, arguments, cost))
        return jobs

    def _words(self, task: str) -> int:
        return sum(len(row.words) for example in self.data[task].train for row in example.sentences)


def train_and_tally(folder: Path, settings: dict[str, Any], data_checksum: str) -> Result:
    """The tallies of each split, task and metric. The model stays in the folder."""
    config = Config.model_validate(settings)
    model = load(train_into_folder(config, folder, resume=True), threads=1)
    data = {name: read_splits(name, task_settings(name, own)) for name, own in config.tasks.items()}
    result: Result = {"dev": {}, "test": {}}
    for name, splits in data.items():
        rows = (row for example in splits.train for row in example.sentences)
        known = {spelling(word) for row in rows for word in row.words}
        for split, tallies in result.items():
            evaluation = evaluate(model, {name: getattr(splits, split)})[name]
            tallies[name] = tally_examples(evaluation, known)
    return result


def quick_config() -> tuple[ConfigSource, list[str]]:
    """The paper's model, very narrow, on a little of the bundled sample."""
    sample = load_config("sample")
    tasks = {
        name: {split: task[split] for split in SPLITS}
        | {"column": task.get("column"), "corpus": None}
        | {"passes": 0.1, "hidden": [8], "label_width": 4}
        for name, task in sample.tasks.items()
    }
    config = {"extends": "paper", "name": "quick", "note": sample.note, "tasks": tasks}
    return config, [*_NARROW, "training.epochs=1"]


def _check(base: Config) -> None:
    """Refuse what would silently undo a column's overrides."""
    if list(base.tasks) != list(TASKS.values()):
        names = ", ".join(TASKS.values())
        raise UserError(f"tasks: the tables need exactly {names}, in that order")
    embeddings = {name: own.type for name, own in base.embeddings.items()}
    rungs = [dict(base.encoder) | task.get("encoder", {}) for task in base.tasks.values()]
    differences = {
        "embeddings": embeddings.get("words") != "words" or "characters" not in embeddings,
        "encoder": any(rung["type"] != "lstm" or rung["highway"] for rung in rungs),
        "ladder": not all(dict(base.ladder).values()),
        "layers": base.layers or any(task.get("layer") for task in base.tasks.values()),
        "tasks.entailment.labels": base.tasks["entailment"].get("labels") is not None,
        "start_from": base.start_from,
        "distillation": base.distillation,
    }
    for key in filter(differences.get, differences):
        raise UserError(f"{key}: the tables need this as it is with 'extends: paper'")
