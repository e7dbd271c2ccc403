"""How far a measured figure can be trusted."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

import numpy as np

_RESAMPLES = 2000
_STUDENT = (12.71, 4.30, 3.18, 2.78, 2.57, 2.45, 2.36, 2.31, 2.26, 2.23)
"""The 97.5th percentile of Student's t, from one degree of freedom up."""


class Interval(NamedTuple):
    """An estimate, and the range that holds the true value with 95% confidence."""

    value: float
    low: float
    high: float

    @property
    def sign(self) -> Literal[-1, 0, 1]:
        """0 if the range includes zero."""
        return 1 if self.low > 0 else -1 if self.high < 0 else 0


def ratio_interval(counts: np.ndarray, baseline: np.ndarray | None = None) -> Interval:
    """Bootstrap a score over its examples, or else its paired difference from a baseline's.

    Accuracy, F1 and mean squared error are all a ratio of two sums over the examples.

    Args:
        counts: (seeds, examples, 2): what each example adds above and below the line. The score
            is the mean over the seeds.
        baseline: The same for another system on the same examples, with any number of seeds.
    """
    weights = _resamples(counts.shape[1])
    scores = _ratios(weights, counts) - (0 if baseline is None else _ratios(weights, baseline))
    return Interval(float(scores[0]), *map(float, np.percentile(scores[1:], [2.5, 97.5])))


def seed_scores(counts: np.ndarray) -> np.ndarray:
    """(seeds, examples, 2), whose second sums are counts, to (seeds,)."""
    above, below = counts.sum(axis=1).T
    return above / np.maximum(below, 1)


def across_seeds(interval: Interval, sides: Sequence[Sequence[float]]) -> Interval:
    """Widen the interval of a score, or of a difference of two, by the variance between seeds.

    Args:
        sides: Each system's score for each seed. One with a single seed is taken to vary as the
            other does; if none has several, nothing is added.
    """
    freedom = sum(len(side) - 1 for side in sides)
    if not freedom:
        return interval
    variance = sum(len(side) * np.var(side) for side in sides) / freedom
    error = math.sqrt(variance * sum(1 / len(side) for side in sides))
    value, margin = interval.value, _STUDENT[min(freedom, len(_STUDENT)) - 1] * error
    below, above = (math.hypot(end - value, margin) for end in (interval.low, interval.high))
    return Interval(value, value - below, value + above)


def mean_and_spread(values: Sequence[float]) -> tuple[float, float | None]:
    """The mean over seeds and their standard deviation, which one seed does not have."""
    return float(np.mean(values)), float(np.std(values, ddof=1)) if len(values) > 1 else None


@lru_cache(4)
def _resamples(examples: int) -> np.ndarray:
    """(1 + resamples, examples): how often each is drawn. The first row is the data itself."""
    drawn = np.random.default_rng(0).integers(examples, size=(_RESAMPLES, examples))
    return np.stack([np.ones(examples), *(np.bincount(row, minlength=examples) for row in drawn)])


def _ratios(weights: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """(resamples, examples) and (seeds, examples, 2) to (resamples,). A ratio over 0 is 0."""
    above, below = np.moveaxis(weights @ counts, -1, 0)
    return np.divide(above, below, out=np.zeros_like(above), where=below != 0).mean(axis=0)
