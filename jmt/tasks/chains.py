"""Linear chains of labels: span constraints, best paths and marginal probabilities.

Throughout, scores are (rows, words, labels) and may hold anything at padding, lengths are (rows,)
and at least 1, and results are 0 at padding.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

FORBIDDEN = -1e4
"""The score of a step that breaks a constraint."""

_LOWEST_EXPONENT = -300.0
_NEAR = 4.0
_MOST_CHOICES = 4
"""With more near labels than this for the average word, arrays beat a search in Python."""


class Chain(NamedTuple):
    """What a path scores besides its words' own scores.

    Attributes:
        start: (labels,), for the first word's label.
        transitions: (labels, labels), from one word's label to the next word's.
        end: (labels,), for the last word's label.
    """

    start: np.ndarray
    transitions: np.ndarray
    end: np.ndarray


def span_constraints(labels: Sequence[str]) -> Chain:
    """Allow just the well-formed paths: in IOBES if any label marks an end, or else in IOB2."""
    marks_ends = any(label.startswith(("E-", "S-")) for label in labels)
    kinds = np.array([label[2:] for label in labels])
    continues = np.array([label.startswith(("I-", "E-")) for label in labels])
    may_continue = np.array([label.startswith(("B-", "I-")) for label in labels])
    must_continue = may_continue & marks_ends
    same_span = may_continue[:, None] & (kinds[:, None] == kinds)
    forbidden_steps = np.where(continues, ~same_span, must_continue[:, None])
    return Chain(_penalize(continues), _penalize(forbidden_steps), _penalize(must_continue))


def viterbi(scores: np.ndarray, lengths: np.ndarray, chain: Chain) -> np.ndarray:
    """Find each row's best path, as label numbers (rows, words)."""
    rows, words, labels = scores.shape
    best = _emissions(scores, lengths)
    best[0] += chain.start
    transitions = chain.transitions[:, None]
    for position in range(1, len(best)):
        best[position] += (best[position - 1].T[:, :, None] + transitions).max(axis=0)

    # The end of a row acts as one more label, which its padding takes.
    steps_into = np.vstack([chain.transitions.T, chain.end])
    padding = ~_is_word(lengths, words).T
    paths = np.zeros((rows, words), np.int64)
    following = np.full(rows, labels)
    for position in reversed(range(len(best))):
        following = (best[position] + steps_into.take(following, axis=0)).argmax(axis=1)
        following[padding[position]] = labels
        paths[:, position] = following
    paths[padding.T] = 0
    return paths


def repair_paths(scores: np.ndarray, lengths: np.ndarray, constraints: Chain) -> np.ndarray:
    """Do as ``viterbi`` does, but faster, for a chain that scores 0 wherever it allows a step.

    Each word takes its best label, and only rows where that breaks a constraint are searched.
    """
    paths = scores.argmax(axis=2)
    if len(paths) == 1:  # For one row, plain Python beats the overhead of array operations.
        paths[0, lengths[0] :] = 0
        broken = [] if _is_allowed(paths[0, : lengths[0]].tolist(), constraints) else [0]
    else:
        is_word = _is_word(lengths, paths.shape[1])
        paths *= is_word
        penalties = (
            constraints.start[paths[:, 0]]
            + (constraints.transitions[paths[:, :-1], paths[:, 1:]] * is_word[:, 1:]).sum(axis=1)
            + constraints.end[paths[np.arange(len(paths)), lengths - 1]]
        )
        broken = np.flatnonzero(penalties).tolist()

    far = []
    for row in broken:
        if path := _near_path(scores[row, : lengths[row]], constraints):
            paths[row, : len(path)] = path
        else:
            far.append(row)
    if far:
        paths[far] = viterbi(scores[far], lengths[far], constraints)
    return paths


def marginals(scores: np.ndarray, lengths: np.ndarray, chain: Chain) -> np.ndarray:
    """Find each label's probability at each word, (rows, words, labels), by forward-backward."""
    emissions = np.exp(_emissions(scores, lengths), dtype=np.float64)
    start, transitions, end = map(_weights, chain)

    forward = np.empty_like(emissions)
    forward[0] = _normalize(start * emissions[0])
    for position in range(1, len(emissions)):
        forward[position] = _normalize(forward[position - 1] @ transitions * emissions[position])

    probabilities = np.zeros(scores.shape, np.float32)
    backward = np.ones_like(emissions[0])
    for position in reversed(range(len(emissions))):
        backward[lengths == position + 1] = end
        probabilities[:, position] = _normalize(forward[position] * backward)
        backward = _normalize(backward * emissions[position]) @ transitions.T
    probabilities[~_is_word(lengths, scores.shape[1])] = 0
    return probabilities


def _penalize(forbidden: np.ndarray) -> np.ndarray:
    return np.where(forbidden, FORBIDDEN, 0).astype(np.float32)


def _is_word(lengths: np.ndarray, words: int) -> np.ndarray:
    return np.arange(words) < lengths[:, None]


def _is_allowed(path: list[int], constraints: Chain) -> bool:
    steps = map(constraints.transitions.item, path, path[1:])
    return not (constraints.start[path[0]] or constraints.end[path[-1]] or any(steps))


def _near_path(scores: np.ndarray, constraints: Chain) -> list[int] | None:
    """The best allowed path through (words, labels), if it is ``_NEAR`` the words' best labels.

    Such a path can only use labels that are themselves near, and most words have just one.
    """
    costs = scores.max(axis=1, keepdims=True) - scores
    words, labels = np.nonzero(costs < _NEAR)
    choices: list[list[tuple[int, float]]] = [[] for _ in range(len(scores))]
    for word, label, cost in zip(
        words.tolist(), labels.tolist(), costs[words, labels].tolist(), strict=True
    ):
        choices[word].append((label, cost))
    if len(words) > _MOST_CHOICES * len(scores):
        return None

    is_forbidden = constraints.transitions.item
    # Each path so far, with its cost, from its last label back: so ties fall as in ``viterbi``.
    paths = [(cost, [label]) for label, cost in choices[0] if not constraints.start[label]]
    for options in choices[1:]:
        paths.sort()
        extended = []
        for label, cost in options:
            for total, path in paths:
                if not is_forbidden(path[0], label):
                    extended.append((total + cost, [label, *path]))
                    break
        paths = extended
    finished = [(total, path) for total, path in paths if not constraints.end[path[0]]]
    return min(finished)[1][::-1] if finished and min(finished)[0] < _NEAR else None


def _emissions(scores: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """Copy scores to (longest length, rows, labels), with each word's best and all padding at 0."""
    longest = lengths.max(initial=1)
    emissions = scores[:, :longest].swapaxes(0, 1).copy()
    emissions[~_is_word(lengths, longest).T] = 0
    emissions -= emissions.max(axis=2, keepdims=True)
    return emissions


def _weights(scores: np.ndarray) -> np.ndarray:
    """Exponentiate up to a factor, keeping every step just possible so that no sum is 0."""
    return np.exp(np.maximum(scores - scores.max(), _LOWEST_EXPONENT), dtype=np.float64)


def _normalize(weights: np.ndarray) -> np.ndarray:
    return weights / weights.sum(axis=1, keepdims=True)
