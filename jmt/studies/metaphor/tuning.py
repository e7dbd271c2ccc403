"""An SVM whose kernel and cost are chosen by cross-validation, in folds that share no adjective."""

from typing import Any, NamedTuple

import numpy as np
from sklearn.metrics import f1_score
from sklearn.model_selection import GroupKFold, cross_val_predict
from sklearn.svm import SVC

from jmt.studies.metaphor.classifier import AttributeMap, Classifier, features, squared_distances
from jmt.studies.metaphor.data import Pairs

_FOLDS = 10
_SHARPNESS = (None, 1, 3)
"""A linear kernel, and Gaussian ones with this gamma for a mean squared distance of 1."""
_COSTS = (0.5, 2, 8)


class Tuned(NamedTuple):
    classifier: Classifier
    choice: dict[str, Any]


def tune(train: Pairs, vectors: np.ndarray, attributes: AttributeMap | None) -> Tuned:
    """``vectors`` are the pairs', as (pairs, 2, width)."""
    points, labels = features(vectors, attributes), train.is_metaphor
    distances = squared_distances(points, points).astype(np.float64)
    gammas = [own and own / float(distances.mean()) for own in _SHARPNESS]
    kernels = {
        gamma: np.exp(-gamma * distances) if gamma else (points @ points.T).astype(np.float64)
        for gamma in gammas
    }
    folds = list(GroupKFold(_FOLDS).split(points, groups=[pair[0] for pair in train.words]))

    def held_out_f1(gamma: float | None, cost: float) -> float:
        machine = SVC(kernel="precomputed", C=cost)
        return float(f1_score(labels, cross_val_predict(machine, kernels[gamma], labels, cv=folds)))

    scores = {(gamma, cost): held_out_f1(gamma, cost) for gamma in gammas for cost in _COSTS}
    (gamma, cost), f1 = max(scores.items(), key=lambda entry: entry[1])
    machine = SVC(kernel="precomputed", C=cost).fit(kernels[gamma], labels)
    supports, weights, bias = vectors[machine.support_], machine.dual_coef_[0], machine.intercept_
    classifier = Classifier(supports, weights, float(bias[0]), gamma, attributes)
    return Tuned(classifier, {"gamma": gamma, "cost": cost, "cross_validated_f1": f1})
