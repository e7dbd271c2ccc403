"""From any config to one in which its tagging tasks are equals on one shared layer."""

import logging
from collections.abc import Mapping
from typing import Any

from jmt.bundled import DATA
from jmt.config.embeddings import Distance, Embedding, Feature, Predicate
from jmt.config.schema import Config
from jmt.config.task import SPLITS
from jmt.errors import UserError
from jmt.tasks.registry import task_settings

logger = logging.getLogger(__name__)

Recipe = dict[str, Any]
"""A config as JSON values, with only the keys that are set."""

_RANKING_KEYS = ("layer", "encoder", "labels", "label_width", "passes", "weight", "delta")
"""The keys by which a config places a task above another, or lets it count for more."""


def shared_recipe(config: Config) -> Recipe:
    """The config's embeddings, one layer of its ``encoder``, and a head for each tagging task."""
    tasks = _taggers(config)
    embeddings = _common_embeddings(config.embeddings, tasks)
    for key in ("layers", "start_from", "distillation"):
        if getattr(config, key):
            logger.info("The key %s is left out: each run trains one new, shared layer.", key)
    for task in tasks.values():
        if features := task.pop("features", None):
            task["features"] = {name: features[name] for name in features if name in embeddings}
    training = config.training.model_dump(mode="json", exclude_unset=True, exclude={"select"})
    return {
        "embeddings": embeddings,
        "encoder": config.encoder.model_dump(mode="json", exclude_unset=True),
        "tasks": on_one_layer(tasks),
        "training": training | {"schedule": "sampled", "delta": 0},
    }


def on_one_layer(tasks: Mapping[str, Mapping[str, Any]]) -> dict[str, dict[str, Any]]:
    """Have every task read the layer of the first."""
    return {name: {**task, "layer": next(iter(tasks))} for name, task in tasks.items()}


def quick_recipe() -> Recipe:
    """Three tasks of the bundled sample, and a very small tagger."""

    def task(ending: str, **layout: str) -> dict[str, Any]:
        files = {split: str(DATA / "sample" / f"{split}.{ending}") for split in SPLITS}
        return {"type": "tagging", **files, **layout}

    return {
        "name": "sample",
        "note": "The sample is model-labelled and the runs are very short: this is only a trial.",
        "embeddings": {"affixes": {"type": "affixes", "width": 24, "initial_range": 0.3}},
        "encoder": {"type": "lstm", "units": 16, "input_dropout": 0},
        "tasks": {
            "pos": task("conllu", column="xpos"),
            "chunk": task("chunks.txt"),
            "relation": task("conllu", column="deprel"),
        },
        "training": {"batch_size": 8, "learning_rate": 0.05, "precision": "float32"},
    }


def _taggers(config: Config) -> dict[str, dict[str, Any]]:
    tasks = {}
    for name, values in config.tasks.items():
        if config.start_from and ("type" not in values or values.get("passes") == 0):
            logger.info("%s is left out: it is a task of start_from.", name)
        elif (settings := task_settings(name, values)).type != "tagging":
            logger.info("%s is left out: it is a %s task, not tagging.", name, settings.type)
        else:
            tasks[name] = {key: values[key] for key in values if key not in _RANKING_KEYS}
    if len(tasks) < 2:
        found = f"only {', '.join(tasks)}" if tasks else "none"
        raise UserError(f"tasks: pairs need two or more tagging tasks, and the config has {found}")
    return tasks


def _common_embeddings(
    embeddings: Mapping[str, Embedding], tasks: Mapping[str, Mapping[str, Any]]
) -> dict[str, dict[str, Any]]:
    """Those that every task can give input to. No task supplies another, and none has a cache."""
    common = {}
    for name, settings in embeddings.items():
        is_given = all(name in task.get("features", ()) for task in tasks.values())
        is_lacking = isinstance(settings, Feature) and not is_given
        if is_lacking or isinstance(settings, Distance | Predicate):
            logger.info("The embedding %s is left out: not every tagging task gives it.", name)
        else:
            own = settings.model_dump(mode="json", exclude_unset=True, exclude={"task", "cache"})
            common[name] = {"type": settings.type, **own}
    if not common:
        raise UserError("embeddings: there is none that every tagging task can read")
    return common
