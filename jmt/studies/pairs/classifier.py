"""Whether two tasks' features foretell that one gains from the other."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold
from sklearn.preprocessing import minmax_scale

from jmt.studies.pairs.features import CURVE_FEATURES, DATA_FEATURES

Pair = tuple[str, str]
"""A main task and its auxiliary."""
Fold = tuple[np.ndarray, np.ndarray]
"""The numbers of the pairs to fit to, and of those to predict."""

_FOLDS = 5
_ROLES = ("main", "auxiliary", "ratio")


def fit_classifier(
    features: Mapping[str, Mapping[str, float]], gains: Mapping[Pair, bool], repeats: int
) -> dict[str, Any] | None:
    """The scores of logistic regression and its baselines, and its mean coefficients.

    None if there is nothing to learn: with under three tasks, or if all pairs fare alike.
    """
    pairs, labels = list(gains), np.array(list(gains.values()))
    if len(features) < 3 or labels.all() or not labels.any():
        return None
    every = (*DATA_FEATURES, *CURVE_FEATURES)
    inputs = {
        "all features": pair_features(features, pairs, every),
        "data features": pair_features(features, pairs, DATA_FEATURES),
        "curve features": pair_features(features, pairs, CURVE_FEATURES),
        "task identity": np.array(
            [[task == own for task in pair for own in features] for pair in pairs], float
        ),
    }
    constants = {"majority": labels.mean() > 0.5, "always a gain": True}
    splitters = (KFold(_FOLDS, shuffle=True, random_state=seed) for seed in range(repeats))
    designs = {
        "leave_one_task_out": [list(task_folds(pairs))],
        "shuffled": [list(splitter.split(pairs)) for splitter in splitters],
    }
    record: dict[str, Any] = {design: {} for design in designs}
    weights = {}
    for design, rounds in designs.items():
        for name, rows in inputs.items():
            guesses, weights[design, name] = zip(
                *(_cross_predict(rows, labels, folds) for folds in rounds), strict=True
            )
            record[design][name] = _scores(labels, np.stack(guesses))
        for name, guess in constants.items():
            record[design][name] = _scores(labels, np.full((1, len(labels)), guess))
    names = [f"{role} {feature}" for role in _ROLES for feature in every]
    means = np.mean(weights["shuffled", "all features"], axis=0).round(3).tolist()
    coefficients = sorted(zip(names, means, strict=True), key=lambda entry: -abs(entry[1]))
    return record | {"repeats": repeats, "coefficients": dict(coefficients)}


def pair_features(
    features: Mapping[str, Mapping[str, float]], pairs: Sequence[Pair], names: Sequence[str]
) -> np.ndarray:
    """(pairs, 3 × names), each column from 0 to 1. A ratio over 0 counts as 0."""
    main, auxiliary = (
        np.array([[features[task][name] for name in names] for task in side], float)
        for side in zip(*pairs, strict=True)
    )
    ratio = np.divide(main, auxiliary, out=np.zeros_like(main), where=auxiliary != 0)
    return minmax_scale(np.hstack([main, auxiliary, ratio]))


def task_folds(pairs: Sequence[Pair]) -> Iterator[Fold]:
    """Predict each main task's gains from the pairs that it has no part in."""
    for task in dict.fromkeys(main for main, _ in pairs):
        others = np.flatnonzero([task not in pair for pair in pairs])
        yield others, np.flatnonzero([main == task for main, _ in pairs])


def _cross_predict(
    rows: np.ndarray, labels: np.ndarray, folds: Sequence[Fold]
) -> tuple[np.ndarray, np.ndarray]:
    """Each pair's label, as predicted without it, and the folds' mean coefficients."""
    guesses, weights = np.empty_like(labels), np.zeros(rows.shape[1])
    for seen, unseen in folds:
        if 0 < labels[seen].mean() < 1:
            model = LogisticRegression().fit(rows[seen], labels[seen])
            guesses[unseen] = model.predict(rows[unseen])
            weights += model.coef_[0] / len(folds)
        else:
            guesses[unseen] = labels[seen].all()
    return guesses, weights


def _scores(labels: np.ndarray, guesses: np.ndarray) -> dict[str, float]:
    """The means and spreads of (repeats, pairs) guesses. F1 is that of the pairs that gain."""
    by_repeat = {
        "accuracy": (guesses == labels).mean(axis=1),
        "f1": 2 * (guesses & labels).sum(axis=1) / (guesses.sum(axis=1) + labels.sum()),
    }
    scores = {name: own.mean() for name, own in by_repeat.items()}
    if len(guesses) > 1:
        scores |= {f"{name}_spread": own.std(ddof=1) for name, own in by_repeat.items()}
    return {name: round(float(score), 4) for name, score in scores.items()}
