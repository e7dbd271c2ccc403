"""The commands to try on a model that has just been trained."""

import shlex
from pathlib import Path

from jmt.features.folder import read_blueprint
from jmt.features.runs import read_record
from jmt.inference.given import needed_input
from jmt.inference.plan import Plan
from jmt.tasks.data import has_split
from jmt.tasks.registry import task_settings

_TEXT = "--text 'Two dogs chase a red ball.'"
_SECOND_TEXT = "--text 'Animals are playing.'"


def next_commands(folder: Path) -> list[str]:
    """Only those that suit its tasks and its data."""
    blueprint = read_blueprint(folder)
    parsers = [name for name, task in blueprint.tasks.items() if task.unit == "tree"]
    chosen = parsers[:1] if len(parsers) > 1 else None
    of_pairs = not blueprint.sentence_tasks
    needy = Plan(blueprint, chosen, vectors=False, of_pairs=of_pairs).needy

    model = f"--model {shlex.quote(str(folder))}"
    predict = f"predict {model} --task {chosen[0]}" if chosen else f"predict {model}"
    evaluate = f"evaluate {model}" if _has_test_data(folder) else f"evaluate {model} --split dev"
    if needy and of_pairs:
        return [evaluate]
    if needy:
        return [f"{predict} --input {needed_input(needy[0])} FILE", evaluate]
    texts = f"{_TEXT} {_SECOND_TEXT}" if of_pairs else _TEXT
    return [f"{predict} {texts}", evaluate, f"serve {model}"]


def _has_test_data(folder: Path) -> bool:
    entries = read_record(folder)["tasks"]
    return any(has_split(task_settings(name, entries[name]), "test") for name in entries)
