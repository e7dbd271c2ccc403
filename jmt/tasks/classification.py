"""One label for a sentence or a pair, such as entailment."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Self

import numpy as np
from pydantic import PositiveInt

from jmt.config.task import TaskSettings
from jmt.corpus.gold import Gold
from jmt.corpus.gold_tables import read_labels
from jmt.corpus.sentence import Example, Pair
from jmt.tasks.base import IGNORED, Arrays, Rescore, Task, Unit
from jmt.tasks.metrics import accuracy


class ClassificationSettings(TaskSettings):
    alignment: PositiveInt | None = 128
    """The width at which a pair's words are aligned and compared; null only pools each side."""
    order: Literal["matters", "ignored"] = "matters"
    """Whether swapping a pair's sentences may change the result."""
    hidden: list[PositiveInt] = [128]


@dataclass
class Classification(Task[ClassificationSettings]):
    settings_type = ClassificationSettings
    head = "jmt.model.heads.pooling:PoolingHead"

    @staticmethod
    def read(name: str, settings: ClassificationSettings, path: Path) -> Gold:
        return read_labels(path, settings, name)

    @staticmethod
    def fault(name: str, example: Example) -> str | None:
        label = example.labels.get(name)
        is_given = label and isinstance(label, str)
        return None if is_given else f"expected a label, as a string, in labels[{name!r}]"

    @classmethod
    def from_examples(
        cls, name: str, settings: ClassificationSettings, examples: Sequence[Example]
    ) -> Self:
        labels = sorted({example.labels[name] for example in examples})
        return cls(name, settings, unit_of(examples[0]), labels)

    def targets(self, examples: Sequence[Example]) -> Arrays:
        gold = np.array([self.numbers.get(each.labels[self.name], IGNORED) for each in examples])
        return {"distribution": (gold[:, None] == np.arange(len(self.labels))).astype(np.float32)}

    def decode(
        self, outputs: Arrays, lengths: np.ndarray, examples: Sequence[Example], rescore: Rescore
    ) -> None:
        for example, row in zip(examples, np.exp(outputs["scores"]), strict=True):
            example.labels[self.name] = self.labels[row.argmax()]
            example.probabilities[self.name] = dict(zip(self.labels, row.tolist(), strict=True))

    def evaluate(self, gold: Sequence[Example], predicted: Sequence[Example]) -> dict[str, float]:
        return accuracy(
            [example.labels[self.name] for example in gold],
            [example.labels[self.name] for example in predicted],
        )

    @property
    def main_metric(self) -> str:
        return "accuracy"

    def decisions(self, gold: Example, predicted: Example) -> Iterator[tuple[str, str]]:
        yield gold.labels[self.name], predicted.labels[self.name]


def unit_of(example: Example) -> Unit:
    return "pair" if isinstance(example, Pair) else "sentence"
