"""Word similarity and analogies, scored as by Bojanowski et al. (2017)."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from jmt.reports.sheet import Sheet
from jmt.studies.vectors.questions import Questions
from jmt.studies.vectors.spaces import Space, read_spaces
from jmt.tasks.metrics import regression_scores

Scores = dict[str, dict[str, dict[str, Any]]]
"""By space and by set."""

_QUESTIONS_AT_ONCE = 256


def score_vectors(path: Path, sets: Sequence[Questions]) -> Scores:
    return {
        name: {own.name: summary(own, space, answers(own, space)) for own in sets}
        for name, space in read_spaces(path, words_of(sets)).items()
    }


def words_of(sets: Sequence[Questions]) -> set[str]:
    return {word for questions in sets for row in questions.rows for word in row}


def answers(questions: Questions, space: Space) -> np.ndarray:
    """(questions,): each pair's cosine, or whether each analogy is solved.

    A pair with a word that has no vector gets 0. An analogy with an unseen word gets NaN.
    """
    if questions.ratings is not None:
        first, second = map(space.directions, zip(*questions.rows, strict=True))
        return (first * second).sum(axis=1)
    places = {word: place for place, word in enumerate(space.known)}
    rows = np.array([[places.get(word, -1) for word in row] for row in questions.rows])
    asked = np.flatnonzero((rows >= 0).all(axis=1))
    table, solved = space.directions(space.known), np.full(len(rows), np.nan)
    for start in range(0, len(asked), _QUESTIONS_AT_ONCE):
        block = asked[start : start + _QUESTIONS_AT_ONCE]
        a, b, c, d = rows[block].T
        closeness = (table[b] - table[a] + table[c]) @ table.T
        np.put_along_axis(closeness, rows[block, :3], -np.inf, axis=1)
        solved[block] = closeness.argmax(axis=1) == d
    return solved


def summary(questions: Questions, space: Space, answered: np.ndarray) -> dict[str, Any]:
    """``covered`` counts the questions whose words all have a vector."""
    if questions.ratings is None:
        asked = answered[~np.isnan(answered)]
        score, covered = {"accuracy": float(asked.mean()) if len(asked) else None}, len(asked)
    else:
        score = {"spearman": regression_scores(questions.ratings, answered.tolist())["spearman"]}
        covered = sum(first in space and second in space for first, second in questions.rows)
    return {**score, "covered": covered, "questions": len(questions.rows)}


def scores_sheet(scores: Scores) -> Sheet:
    rows = []
    for space, sets in scores.items():
        for name, own in sets.items():
            metric = "spearman" if "spearman" in own else "accuracy"
            score = "none" if own[metric] is None else f"{100 * own[metric]:.1f}"
            rows.append([space, name, metric, score, f"{own['covered']:,} of {own['questions']:,}"])
    return Sheet("Scores × 100", ["vectors", "set", "metric", "score", "covered"], rows)
