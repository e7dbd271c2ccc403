"""A dependency tree in box-drawing characters, one line for each word.

Each head has one upright lane that joins it to its dependents, further right than their own lanes:

    A       ◄╮
    man     ─╯◄╮
    dunks   ───┤
    it      ◄──╯
"""

from collections.abc import Sequence
from typing import NamedTuple

MAX_LANES = 24


class Drawing(NamedTuple):
    """The lines, and whether they hold every arc: those beyond `MAX_LANES` are left out."""

    lines: list[str]
    is_complete: bool


def draw_tree(heads: Sequence[int]) -> Drawing:
    """Draw heads that count from 1. Lines cross where the tree is not projective."""
    dependents: list[list[int]] = [[] for _ in heads]
    top_down: list[int] = []
    for word, head in enumerate(heads):
        (dependents[head - 1] if head > 0 else top_down).append(word)
    for word in top_down:
        top_down.extend(dependents[word])

    lines = [""] * len(heads)
    is_complete = True
    for head in reversed(top_down):
        if dependents[head]:
            is_complete &= _add_lane(lines, head, dependents[head])
    return Drawing(lines, is_complete)


def _add_lane(lines: list[str], head: int, dependents: list[int]) -> bool:
    """Join a head to its dependents right of all that is drawn between them, if there is room."""
    first, last = min(head, dependents[0]), max(head, dependents[-1])
    column = max(map(len, lines[first : last + 1])) + 1
    if column >= 2 * MAX_LANES:
        return False
    joined = {head, *dependents}
    for word in range(first, last + 1):
        line = lines[word]
        if word not in joined:
            lines[word] = line.ljust(column) + "│"
            continue
        own = line.rstrip(" │")
        passage = line[len(own) :].ljust(column - len(own)).replace(" ", "─").replace("│", "┼")
        if word != head:
            passage = "◄" + passage[1:]
        lines[word] = own + passage + ("╮" if word == first else "╯" if word == last else "┤")
    return True
