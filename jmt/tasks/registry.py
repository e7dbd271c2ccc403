"""The types of task, under their names in a config."""

from collections.abc import Mapping
from typing import Any

from jmt.config.section import unknown_name, validate
from jmt.config.task import TaskSettings
from jmt.errors import UserError
from jmt.tasks.base import Task
from jmt.tasks.classification import Classification
from jmt.tasks.dependency import Dependency
from jmt.tasks.dual import Dual
from jmt.tasks.similarity import Similarity
from jmt.tasks.tagging import Tagging

TASK_TYPES: dict[str, type[Task[Any]]] = {
    "tagging": Tagging,
    "dependency": Dependency,
    "dual": Dual,
    "similarity": Similarity,
    "classification": Classification,
}


def task_settings(name: str, values: Mapping[str, Any]) -> TaskSettings:
    """Check a config's entry for a task against the settings of its type."""
    if "type" not in values:
        raise UserError(f"tasks.{name}.type: this key is required: {', '.join(TASK_TYPES)}")
    if str(values["type"]) not in TASK_TYPES:
        raise unknown_name(f"tasks.{name}.type", values["type"], "task type", TASK_TYPES)
    return validate(TASK_TYPES[values["type"]].settings_type, values, "tasks", name)
