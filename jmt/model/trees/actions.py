"""Binary trees as shift-reduce actions.

SHIFT pushes the next word onto a stack, and REDUCE joins the top two entries. A tree over N words
is 2N − 1 actions.
"""

from collections.abc import Sequence

SHIFT, REDUCE = 0, 1


def left_branching(words: int) -> list[int]:
    return [SHIFT] + [SHIFT, REDUCE] * (words - 1)


def right_branching(words: int) -> list[int]:
    return [SHIFT] * words + [REDUCE] * (words - 1)


def binarize(heads: Sequence[int]) -> list[int]:
    """A word takes its right dependents, then its left ones, each from the nearest outward.

    What crossing arcs keep apart is joined at the end, from the right.

    Args:
        heads: Counted from 1, with 0 for the root.
    """
    last_dependent = {head: word for word, head in enumerate(heads, 1)}
    actions: list[int] = []
    stack: list[int] = []  # The head word of each entry.
    for word in range(1, len(heads) + 1):
        stack.append(word)
        actions.append(SHIFT)
        while len(stack) > 1 and last_dependent.get(stack[-1], 0) <= word:
            left, right = stack[-2:]
            if heads[left - 1] != right and heads[right - 1] != left:
                break
            stack[-2:] = [right if heads[left - 1] == right else left]
            actions.append(REDUCE)
    return actions + [REDUCE] * (len(stack) - 1)


def constituents(actions: Sequence[int]) -> list[tuple[int, int]]:
    """The start and end of what each REDUCE makes, as slices of the words. The whole comes last."""
    starts, shifted, spans = [], 0, []
    for action in actions:
        if action == SHIFT:
            starts.append(shifted)
            shifted += 1
        else:
            starts.pop()
            spans.append((starts[-1], shifted))
    return spans
