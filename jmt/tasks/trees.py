"""Dependency trees from arc scores: each word's best head, repaired where that is no tree."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from jmt.tasks.eisner import best_projective_trees
from jmt.tasks.spanning_tree import best_spanning_tree, find_cycle

_LOWEST_SCORE = -1e9


def decode_trees(scores: np.ndarray, lengths: np.ndarray, *, projective: bool) -> np.ndarray:
    """Give each word its best head, and repair the rows where that is not a single-rooted tree.

    Args:
        scores: (rows, words, 1 + words). ``scores[r, d, h]`` is the log-probability that word
            ``d``, counted from 0, takes head ``h``, counted from 1 with 0 for the root. Self-arcs
            and padded heads must score very low; padded words may hold anything.
        lengths: (rows,), each at least 1.
        projective: Whether a repair gives the best projective tree, rather than the best of all.
            Best heads that already form a tree are kept either way.

    Returns:
        Heads (rows, words), with 0 at padding.
    """
    heads = scores.argmax(axis=2)
    crossing_rows = defaultdict(list)
    if len(heads) == 1:  # For one row, plain Python beats the overhead of array operations.
        heads[0, lengths[0] :] = 0
        broken_rows = [] if is_tree(heads[0, : lengths[0]].tolist()) else [0]
    else:
        heads[np.arange(heads.shape[1]) >= lengths[:, None]] = 0
        broken_rows = np.flatnonzero(~_are_trees(heads, lengths)).tolist()

    for row in broken_rows:
        length = int(lengths[row])
        tree = best_spanning_tree(_finite(scores[row, :length, : 1 + length]))
        heads[row, :length] = tree
        # The best tree of all is far quicker to find, and is often projective already.
        if projective and not is_projective(tree):
            crossing_rows[length].append(row)
    for length, rows in crossing_rows.items():
        heads[rows, :length] = best_projective_trees(_finite(scores[rows, :length, : 1 + length]))
    return heads


def is_tree(heads: Sequence[int]) -> bool:
    """Whether exactly one word hangs from the root and every other word leads to it."""
    return heads.count(0) == 1 and not find_cycle(heads)


def is_projective(heads: Sequence[int]) -> bool:
    """Whether no two arcs of a tree cross, counting the arc from the root."""
    arcs = [
        (head, -word) if head < word else (word, -head) for word, head in enumerate(heads, start=1)
    ]
    enclosing_ends = [len(heads)]
    for start, negated_end in sorted(arcs):  # From left to right, and outer arcs first.
        while enclosing_ends[-1] <= start:
            enclosing_ends.pop()
        if -negated_end > enclosing_ends[-1]:
            return False
        enclosing_ends.append(-negated_end)
    return True


def _are_trees(heads: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """Apply ``is_tree`` to all rows of heads (rows, words) that have 0 at padding."""
    rows, words = heads.shape
    roots = np.arange(rows)[:, None] * (1 + words)
    ancestors = np.concatenate([roots, roots + heads], axis=1)
    for _ in range((words - 1).bit_length()):  # Each round doubles the distance climbed.
        ancestors = ancestors.take(ancestors)
    has_one_root = np.count_nonzero(heads, axis=1) == lengths - 1
    return has_one_root & (ancestors == roots).all(axis=1)


def _finite(scores: np.ndarray) -> np.ndarray:
    """Floor the scores, so that even a diverged model's NaNs decode to some tree."""
    return np.fmax(scores, _LOWEST_SCORE)
