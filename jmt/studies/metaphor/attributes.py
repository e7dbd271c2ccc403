"""From word vectors to attribute vectors, by partial least squares."""

import warnings
from typing import NamedTuple

import numpy as np
from sklearn.cross_decomposition import PLSRegression
from sklearn.model_selection import KFold

from jmt.studies.metaphor.classifier import AttributeMap

_COMPONENTS = (5, 10, 20, 30, 40, 50, 75, 100)
_FOLDS = 5


class Choice(NamedTuple):
    components: int
    explained: float
    """The share of the variance of held-out concepts' attributes that they explain."""


def fit_maps(vectors: np.ndarray, counts: np.ndarray, sizes: list[int]) -> list[AttributeMap]:
    """A map from (concepts, width) to (concepts, attributes) for each number of components.

    PLS sees the targets only through their covariance with the inputs. It is fitted within the
    span of that, which gives the same map from far fewer columns.
    """
    centre = vectors.mean(axis=0)
    span, _ = np.linalg.qr(counts.T @ (vectors - centre))
    with warnings.catch_warnings(action="ignore"):  # Components of equal strength converge slowly.
        fitted = PLSRegression(max(sizes), scale=False).fit(vectors, counts @ span)
    loadings = span @ fitted.y_loadings_
    slopes = [fitted.x_rotations_[:, :size] @ loadings[:, :size].T for size in sizes]
    return [AttributeMap(own, counts.mean(axis=0) - centre @ own) for own in slopes]


def choose_components(vectors: np.ndarray, counts: np.ndarray) -> Choice:
    """By cross-validation over the concepts."""
    most = min(vectors.shape[1], len(vectors) // 2)
    sizes = sorted({min(size, most) for size in _COMPONENTS})
    errors, variance = np.zeros(len(sizes)), 0.0
    for seen, held in KFold(_FOLDS, shuffle=True, random_state=0).split(vectors):
        maps = fit_maps(vectors[seen], counts[seen], sizes)
        errors += [np.square(own.predict(vectors[held]) - counts[held]).sum() for own in maps]
        variance += np.square(counts[held] - counts[seen].mean(axis=0)).sum()
    return Choice(sizes[errors.argmin()], float(1 - errors.min() / variance))
