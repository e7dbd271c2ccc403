"""The best projective tree with a single root, by first-order dynamic programming (Eisner, 1996).

A span from word ``start`` to word ``end`` has width ``end - start``. A *rightward* span is headed
by its first word and a *leftward* one by its last. A *subtree* holds its head's descendants on that
side; an *arc* span holds the arc between its two ends and everything beneath that arc.
"""

import numpy as np


def best_projective_trees(scores: np.ndarray) -> np.ndarray:
    """Decode sentences of one length.

    Args:
        scores: (rows, words, 1 + words), finite and without padding.

    Returns:
        Heads (rows, words), counted from 1 with 0 for the root.
    """
    chart = _Chart(scores)
    return np.array([chart.trace(row) for row in range(len(scores))])


class _Chart:
    """The best score of every span, in tables of shape (widths, words, rows).

    A table is indexed by where its spans start or by where they end, so that all ways to split all
    spans of one width are the sum of two slices.
    """

    def __init__(self, scores: np.ndarray) -> None:
        rows, length, _ = scores.shape
        self.root_scores = scores[:, :, 0]
        tables = np.zeros((6, length, length, rows), scores.dtype)
        self.rightward_from, self.rightward_to, self.leftward_from, self.leftward_to = tables[:4]
        self.rightward_arc_from, self.leftward_arc_to = tables[4:]

        arcs = scores[:, :, 1:]
        for width in range(1, length):
            starts, ends = slice(length - width), slice(width, None)
            beneath = self.split_arc(width, starts, ends).max(axis=0)
            self.rightward_arc_from[width, starts] = beneath + arcs.diagonal(-width, 1, 2).T
            self.leftward_arc_to[width, ends] = beneath + arcs.diagonal(width, 1, 2).T
            rightward = self.split_rightward(width, starts, ends).max(axis=0)
            self.rightward_from[width, starts] = self.rightward_to[width, ends] = rightward
            leftward = self.split_leftward(width, starts, ends).max(axis=0)
            self.leftward_from[width, starts] = self.leftward_to[width, ends] = leftward

    def split_arc(self, width: int, start: int | slice, end: int | slice) -> np.ndarray:
        """Score each last word of the left subtree under an arc, from ``start`` on."""
        return self.rightward_from[:width, start] + self.leftward_to[width - 1 :: -1, end]

    def split_rightward(self, width: int, start: int | slice, end: int | slice) -> np.ndarray:
        """Score each last dependent of a rightward subtree's head, from ``start + 1`` on."""
        arcs = self.rightward_arc_from[1 : width + 1, start]
        return arcs + self.rightward_to[width - 1 :: -1, end]

    def split_leftward(self, width: int, start: int | slice, end: int | slice) -> np.ndarray:
        """Score each first dependent of a leftward subtree's head, from ``start`` on."""
        return self.leftward_from[:width, start] + self.leftward_arc_to[width:0:-1, end]

    def trace(self, row: int) -> list[int]:
        """Recover one row's heads by finding again the best split of each span in its tree."""
        halves = self.leftward_from[:, 0, row] + self.rightward_to[::-1, -1, row]
        top = int((halves + self.root_scores[row]).argmax())
        heads = [0] * len(halves)
        subtrees = [(top, 0), (top, len(heads) - 1)]
        while subtrees:
            head, edge = subtrees.pop()
            if head == edge:
                continue
            if head < edge:
                word = head + 1 + _best(self.split_rightward(edge - head, head, edge), row)
            else:
                word = edge + _best(self.split_leftward(head - edge, edge, head), row)
            heads[word] = 1 + head
            start, end = sorted((head, word))
            middle = start + _best(self.split_arc(end - start, start, end), row)
            subtrees += [(word, edge), (start, middle), (end, middle + 1)]
        return heads


def _best(splits: np.ndarray, row: int) -> int:
    return int(splits[:, row].argmax())
