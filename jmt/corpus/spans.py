"""Labelled spans, and the tags that mark them in IOB1, IOB2, IOBES or BILOU."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

OUTSIDE = "O"
_OPENING = ("B-", "S-", "U-")
_CLOSING = ("E-", "L-", "S-", "U-")
_PREFIXES = ("I-", *_OPENING, *_CLOSING)


class Span(NamedTuple):
    """A label on ``words[start:end]``."""

    label: str
    start: int
    end: int


def is_span_tagging(tags: Iterable[str]) -> bool:
    """Whether every tag is ``O`` or has a span prefix."""
    return all(tag == OUTSIDE or tag.startswith(_PREFIXES) for tag in tags)


def find_spans(tags: Sequence[str]) -> list[Span]:
    """Read spans by the rules of ``conlleval``: a tag that can continue no span opens one."""
    spans: list[Span] = []
    open_label = None
    for position, tag in enumerate(tags):
        if not tag.startswith(_PREFIXES):
            open_label = None
            continue
        label = tag[2:]
        continues = label == open_label and not tag.startswith(_OPENING)
        start = spans.pop().start if continues else position
        spans.append(Span(label, start, position + 1))
        open_label = None if tag.startswith(_CLOSING) else label
    return spans


def mark_spans(spans: Iterable[Span], length: int, *, mark_ends: bool = False) -> list[str]:
    """Tag a sentence in IOB2, or in IOBES with ``mark_ends``."""
    tags = [OUTSIDE] * length
    for label, start, end in spans:
        tags[start:end] = [f"B-{label}"] + [f"I-{label}"] * (end - start - 1)
        if mark_ends:
            tags[end - 1] = f"S-{label}" if end - start == 1 else f"E-{label}"
    return tags
