"""What the graph, the trainer and the loaded model ask of a task."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, Generic, Literal, Self, TypeVar

import numpy as np

from jmt.config.task import TaskSettings
from jmt.corpus.block import Block
from jmt.corpus.gold import Gold
from jmt.corpus.sentence import Sentence

Arrays = Mapping[str, np.ndarray]
Rescore = Callable[[Arrays], np.ndarray]
"""Runs a head's second stage on what was decoded from its first."""

Unit = Literal["word", "tree", "frame", "sentence", "pair"]
"""What a task labels. Word labels feed layers; sentence and pair labels feed heads."""

IGNORED = -1
"""The target of padding, and of a word without a gold label."""

SettingsType = TypeVar("SettingsType", bound=TaskSettings)


@dataclass
class Task(ABC, Generic[SettingsType]):
    """A task's labels, and the way between its examples and its head's arrays.

    The fields after ``settings`` come from the training data, and are saved with the model.
    """

    name: str
    settings: SettingsType
    unit: Unit
    labels: list[str]

    settings_type: ClassVar[type[TaskSettings]]
    head: ClassVar[str]
    """Its head, as ``module:class``: importing that would bring in torch."""

    @cached_property
    def numbers(self) -> dict[str, int]:
        """The number of each label."""
        return {label: number for number, label in enumerate(self.labels)}

    @cached_property
    def names(self) -> np.ndarray:
        """The labels, for indexing with an array of their numbers."""
        return np.array(self.labels, dtype=object)

    @staticmethod
    @abstractmethod
    def read(name: str, settings: Any, path: Path) -> Gold:
        """Read the labelled examples of a file."""

    @staticmethod
    @abstractmethod
    def fault(name: str, example: Any) -> str | None:
        """Why an example that was given in memory cannot be learned from, if so."""

    @classmethod
    @abstractmethod
    def from_examples(cls, name: str, settings: Any, examples: Sequence[Any]) -> Self:
        """Take the labels from the training examples."""

    def extended(self, examples: Sequence[Any]) -> Self:
        """The same task, with the labels that are new in more training examples after its own."""
        found = self.from_examples(self.name, self.settings, examples)
        return replace(self, labels=list(dict.fromkeys(self.labels + found.labels)))

    @property
    def suppliers(self) -> list[str]:
        """The tasks whose decisions this one is given in prediction."""
        return []

    def take_given(self, block: Block, sentence: Sentence) -> None:
        """For a task of frames: copy their heads from the input's columns."""

    def lacks(self, sentence: Sentence) -> str | None:
        """For a task of frames: what it must be given and a sentence lacks, if anything."""
        return None

    def instances(self, examples: Sequence[Any]) -> list[Any]:
        """What goes through the network for some examples: usually they themselves."""
        return list(examples)

    @abstractmethod
    def targets(self, examples: Sequence[Any]) -> Arrays:
        """What the head's loss needs to know of a batch's gold labels."""

    @abstractmethod
    def decode(
        self, outputs: Arrays, lengths: np.ndarray, examples: Sequence[Any], rescore: Rescore
    ) -> None:
        """Write the decisions that follow from the head's outputs into a batch's examples."""

    @abstractmethod
    def evaluate(self, gold: Sequence[Any], predicted: Sequence[Any]) -> dict[str, float]:
        """The task's metrics."""

    @property
    @abstractmethod
    def main_metric(self) -> str:
        """The metric that picks the best epoch. Higher is better, and 1 is perfect."""

    @abstractmethod
    def decisions(self, gold: Any, predicted: Any) -> Iterator[tuple[str | None, str | None]]:
        """One example's gold and predicted labels, side by side, for the scores per label."""


def is_one_per_word(values: Any, kind: type, example: Sentence) -> bool:
    return (
        isinstance(values, list | tuple)
        and len(values) == len(example.words)
        and all(isinstance(value, kind) for value in values)
    )


def pad(rows: Iterable[Sequence[int]], filler: int = IGNORED, words: int = 0) -> np.ndarray:
    """Stack rows of unequal lengths as (rows, words): by default, as many as the longest has."""
    rows = list(rows)
    words = words or max(map(len, rows))
    return np.array([[*row, *[filler] * (words - len(row))] for row in rows], dtype=np.int64)


def unpad(values: np.ndarray, lengths: np.ndarray) -> list[list[Any]]:
    """Turn (rows, words) into a list for each row, without the padding."""
    return [row[:length] for row, length in zip(values.tolist(), lengths.tolist(), strict=True)]


def pick(scores: np.ndarray, choices: np.ndarray) -> np.ndarray:
    """Take each word's chosen entry: (rows, words, options) and (rows, words) to (rows, words)."""
    starts = np.arange(0, scores.size, scores.shape[-1]).reshape(choices.shape)
    return scores.take(starts + choices)
