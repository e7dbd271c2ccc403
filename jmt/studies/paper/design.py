"""``tables.yaml``, typed."""

from functools import cache
from pathlib import Path
from typing import Literal

import yaml

from jmt.config.section import Section

TASKS = {"A": "pos", "B": "chunk", "C": "dependency", "D": "relatedness", "E": "entailment"}


class Variant(Section):
    tasks: str | None = None
    set: list[str] = []
    seeds: int = 1

    def trained_with(self, task: str) -> list[str]:
        """The tasks of the run that scores this one: none, if no run does."""
        together = [TASKS[letter] for letter in self.tasks] if self.tasks else [task]
        return together if task in together else []


class Measure(Section):
    task: str
    metric: str


class Claim(Section):
    text: str
    better: str
    worse: str
    measures: list[str] | None = None


class ScoreTable(Section):
    title: str
    split: Literal["dev", "test"]
    measures: list[str]
    published: dict[str, list[float | None]]
    claims: list[Claim] = []


class NeighbourTable(Section):
    title: str
    word: str
    published: dict[str, dict[str, list[str]]]


class Design(Section):
    models: dict[str, Variant]
    measures: dict[str, Measure]
    tables: dict[int, ScoreTable | NeighbourTable]

    def needs(self, number: int) -> list[tuple[str, str]]:
        """The models that a table shows, each with each task that it is shown for."""
        table, tasks = self.tables[number], ["pos"]
        if isinstance(table, ScoreTable):
            tasks = [self.measures[name].task for name in table.measures]
        return [
            (model, task)
            for model in table.published
            for task in dict.fromkeys(tasks)
            if model in self.models and self.models[model].trained_with(task)
        ]


@cache
def design() -> Design:
    return Design(**yaml.safe_load(Path(__file__).with_name("tables.yaml").read_bytes()))
