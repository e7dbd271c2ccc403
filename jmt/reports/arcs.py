"""Dependency arcs stacked above a sentence so that no two touch, unless they must cross."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple


class Arc(NamedTuple):
    """An arc between words that count from 0. The root's begins and ends at the root.

    Attributes:
        level: How high it runs, from 1.
        clearing: The two words between which its label is crossed by no other arc.
    """

    head: int
    dependent: int
    level: int
    clearing: tuple[int, int]


def stack_arcs(heads: Sequence[int]) -> list[Arc]:
    """An arc for each word that has a head, in the words' order. Short arcs run lowest."""
    ends = {word: head - 1 if head else word for word, head in enumerate(heads) if head >= 0}
    levels = _levels(ends, len(heads))
    tallest_leg = [0] * len(heads)
    for dependent, head in ends.items():
        for word in (dependent, head):
            tallest_leg[word] = max(tallest_leg[word], levels[dependent])

    arcs = []
    for dependent, head in ends.items():
        first, last = sorted((head, dependent))
        level = levels[dependent]
        crossings = [word for word in range(first + 1, last) if tallest_leg[word] > level]
        clearing = max(pairwise([first, *crossings, last]), key=lambda pair: pair[1] - pair[0])
        arcs.append(Arc(head, dependent, level, clearing))
    return arcs


def _levels(ends: dict[int, int], length: int) -> dict[int, int]:
    """The level of each dependent's arc: one above all shorter arcs that share a gap with it."""
    heights = [0] * (length + 1)  # Of the gap before each word, and after the last.
    levels = {}
    for dependent in sorted(ends, key=lambda word: abs(ends[word] - word) or length):
        first, last = sorted((ends[dependent], dependent))
        start, stop = (first + 1, last + 1) if first < last else (first, first + 2)
        levels[dependent] = max(heights[start:stop]) + 1
        heights[start:stop] = [levels[dependent]] * (stop - start)
    return levels
