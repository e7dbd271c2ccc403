"""A trained classifier, as plain arrays: using one needs neither pickles nor scikit-learn."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from jmt.studies.vectors.spaces import unit_rows


class AttributeMap(NamedTuple):
    slopes: np.ndarray
    """(width, attributes)"""
    offsets: np.ndarray

    def predict(self, vectors: np.ndarray) -> np.ndarray:
        """(..., width) to (..., attributes)."""
        return vectors @ self.slopes + self.offsets


class Classifier(NamedTuple):
    """A support vector machine. A pair is always (2, width): its words' vectors."""

    supports: np.ndarray
    """(supports, 2, width)"""
    weights: np.ndarray
    bias: float
    gamma: float | None
    """Of a Gaussian kernel; None for a linear one."""
    attributes: AttributeMap | None

    def margins(self, pairs: np.ndarray) -> np.ndarray:
        """(pairs,): above 0 for a metaphor."""
        given, supports = (features(own, self.attributes) for own in (pairs, self.supports))
        kernel = given @ supports.T
        if self.gamma is not None:
            kernel = np.exp(-self.gamma * squared_distances(given, supports))
        return kernel @ self.weights + self.bias


def features(pairs: np.ndarray, attributes: AttributeMap | None) -> np.ndarray:
    """Each word's vector, or its attributes, at length 1; a pair's two side by side."""
    words = pairs.reshape(-1, pairs.shape[-1])
    return unit_rows(attributes.predict(words) if attributes else words).reshape(len(pairs), -1)


def squared_distances(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return (
        np.square(first).sum(axis=1)[:, None] + np.square(second).sum(axis=1) - 2 * first @ second.T
    )


def parts(word: str, vectors: Mapping[str, np.ndarray]) -> list[np.ndarray]:
    """A word's own vector, or those of all that it joins with hyphens, or none."""
    pieces = [word] if word in vectors else word.split("-")
    return [vectors[own] for own in pieces] if all(own in vectors for own in pieces) else []


def look_up(words: Iterable[str], vectors: Mapping[str, np.ndarray]) -> np.ndarray:
    """(words, width) of length 1, or 0 for an unknown word."""
    zero = np.zeros_like(next(iter(vectors.values())))
    return unit_rows(np.stack([sum(parts(word, vectors), zero) for word in words]))
