"""A score on a scale for a pair or a sentence, such as relatedness.

The head gives a distribution over evenly spaced points of the scale, and the score is its mean
(Tai et al. 2015).
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from pathlib import Path
from typing import Literal, Self

import numpy as np

from jmt.corpus.gold import Gold
from jmt.corpus.gold_tables import read_scores
from jmt.corpus.sentence import Example
from jmt.errors import UserError
from jmt.tasks.base import Arrays, Rescore, Task
from jmt.tasks.classification import ClassificationSettings, unit_of
from jmt.tasks.metrics import regression_scores


class SimilaritySettings(ClassificationSettings):
    order: Literal["matters", "ignored"] = "ignored"
    score_range: tuple[float, float] | None = None
    """The ends of the scale: by default, the whole numbers around the training scores."""


@dataclass
class Similarity(Task[SimilaritySettings]):
    """The labels are the points of the scale."""

    settings_type = SimilaritySettings
    head = "jmt.model.heads.pooling:PoolingHead"

    @staticmethod
    def read(name: str, settings: SimilaritySettings, path: Path) -> Gold:
        return read_scores(path, settings, name)

    @staticmethod
    def fault(name: str, example: Example) -> str | None:
        score = example.scores.get(name)
        is_given = isinstance(score, Real) and math.isfinite(score)
        return None if is_given else f"expected a number in scores[{name!r}]"

    @classmethod
    def from_examples(
        cls, name: str, settings: SimilaritySettings, examples: Sequence[Example]
    ) -> Self:
        scores = [example.scores[name] for example in examples]
        least, most = min(scores), max(scores)
        low, high = settings.score_range or (math.floor(least), math.ceil(most))
        if not low <= least <= most <= high:
            raise UserError(
                f"tasks.{name}.score_range: the training scores run from {least:g} to {most:g}"
            )
        high = high if high > low else low + 1
        steps = int(high - low) if high - low in range(4, 11) else 5
        labels = [f"{point:.10g}" for point in np.linspace(low, high, steps + 1)]
        return cls(name, settings, unit_of(examples[0]), labels)

    def extended(self, examples: Sequence[Example]) -> Self:
        """The scale stays as it is, and the new scores must lie on it."""
        ends = {"score_range": (self._points[0], self._points[-1])}
        self.from_examples(self.name, self.settings.model_copy(update=ends), examples)
        return self

    def targets(self, examples: Sequence[Example]) -> Arrays:
        """Share each score between the two points around it, so that their mean is the score."""
        scores = np.array([example.scores[self.name] for example in examples])
        steps_away = abs(scores[:, None] - self._points) / (self._points[1] - self._points[0])
        return {"distribution": np.maximum(1 - steps_away, 0).astype(np.float32)}

    def decode(
        self, outputs: Arrays, lengths: np.ndarray, examples: Sequence[Example], rescore: Rescore
    ) -> None:
        for example, row in zip(examples, np.exp(outputs["scores"], dtype=float), strict=True):
            example.scores[self.name] = float(row @ self._points / row.sum())
            example.probabilities[self.name] = dict(zip(self.labels, row.tolist(), strict=True))

    def evaluate(self, gold: Sequence[Example], predicted: Sequence[Example]) -> dict[str, float]:
        return regression_scores(
            [example.scores[self.name] for example in gold],
            [example.scores[self.name] for example in predicted],
        )

    @property
    def main_metric(self) -> str:
        return "pearson"

    def decisions(self, gold: Example, predicted: Example) -> Iterator[tuple[str, str]]:
        yield self._nearest_point(gold), self._nearest_point(predicted)

    def _nearest_point(self, example: Example) -> str:
        return self.labels[abs(self._points - example.scores[self.name]).argmin()]

    @cached_property
    def _points(self) -> np.ndarray:
        return np.array(self.labels, dtype=float)
