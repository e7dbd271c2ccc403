"""The maximum spanning tree with a single root (Chu and Liu, 1965; Edmonds, 1967).

Every word takes its best head other than the root, except the one that gains most from the root.
No single-rooted tree can score more, so if this is a tree it is the best. Otherwise it has a cycle,
of which some best tree keeps all arcs but one (Gabow and Tarjan, 1984): the cycle is contracted
into a node that takes one head, and the same reasoning applies again.

There are fewer contractions than words, each linear in their number. A near-tree needs few or none.
"""

from collections.abc import Sequence

import numpy as np

_CONTRACTED = -np.inf


def best_spanning_tree(scores: np.ndarray) -> list[int]:
    """Find the best heads, counted from 1 with 0 for the root, of finite (words, 1 + words)."""
    if len(scores) == 1:
        return [0]
    graph = _Graph(scores)
    while cycle := graph.find_cycle():
        graph.contract(cycle)
    return graph.expand()


def find_cycle(heads: Sequence[int]) -> list[int]:
    """Find the positions, counted from 0, on one cycle; empty if all lead to the root."""
    reached_from = [0] * (1 + len(heads))
    reached_from[0] = -1
    for start in range(1, 1 + len(heads)):
        node = start
        while not reached_from[node]:
            reached_from[node] = start
            node = heads[node - 1]
        if reached_from[node] == start:
            cycle = [node - 1]
            while heads[cycle[-1]] != node:
                cycle.append(heads[cycle[-1]] - 1)
            return cycle
    return []


class _Graph:
    """A sentence's words followed by the cycles contracted so far, with one list item per node.

    Attributes:
        heads: The best word outside the node to be its head.
        gains: (1 + words,), how much more each head scores than that one.
        root_gains: The gain from the root, or ``_CONTRACTED`` once the node is inside another.
        links: The node that it is inside, counted from 1, or else its head.
        words: The words inside it, counted from 1.
        cycles: The members of each node that is not a word.
    """

    def __init__(self, scores: np.ndarray) -> None:
        self.length = len(scores)
        gains = scores.astype(np.float64)
        np.fill_diagonal(gains[:, 1:], -np.inf)
        heads = 1 + gains[:, 1:].argmax(axis=1)
        gains -= gains[np.arange(self.length), heads, None]
        self.heads: list[int] = heads.tolist()
        self.gains: list[np.ndarray] = list(gains)
        self.root_gains: list[float] = gains[:, 0].tolist()
        self.links = self.heads.copy()
        self.words = [[word] for word in range(1, 1 + self.length)]
        self.cycles: dict[int, list[int]] = {}

    def top(self) -> int:
        """The node that gains most by hanging from the root."""
        return self.root_gains.index(max(self.root_gains))

    def find_cycle(self) -> list[int]:
        """Find outermost nodes that form a cycle when the top node hangs from the root."""
        links = self.links.copy()
        links[self.top()] = 0
        return [node for node in find_cycle(links) if self.root_gains[node] != _CONTRACTED]

    def contract(self, cycle: list[int]) -> None:
        """Add a node that stands for a cycle, and can take any head that a member can."""
        node = len(self.heads)
        gains = self.gains[cycle[0]]
        for member in cycle[1:]:
            gains = np.maximum(gains, self.gains[member])
        words = []
        for member in cycle:
            words += self.words[member]
            self.root_gains[member] = _CONTRACTED
            self.links[member] = 1 + node
        gains.put(words, -np.inf)
        head = 1 + int(gains[1:].argmax())
        gains -= gains[head]
        self.heads.append(head)
        self.gains.append(gains)
        self.root_gains.append(gains.item(0))
        self.links.append(head)
        self.words.append(words)
        self.cycles[node] = cycle

    def expand(self) -> list[int]:
        """Break each cycle, outermost first, at the member that best takes the cycle's head."""
        heads = self.heads.copy()
        heads[self.top()] = 0
        for node, cycle in reversed(self.cycles.items()):
            gains = [self.gains[member].item(heads[node]) for member in cycle]
            heads[cycle[gains.index(max(gains))]] = heads[node]
        return heads[: self.length]
