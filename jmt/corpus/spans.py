"""Labelled spans, and the tags that mark them in IOB1, IOB2, IOBES or BILOU."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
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
    open_label, start, is_closed = None, 0, False
    for position, (label, opens, closes) in enumerate(map(_read_tag, [*tags, OUTSIDE])):
        if opens or is_closed or label != open_label:
            if open_label is not None:
                spans.append(Span(open_label, start, position))
            open_label, start = label, position
        is_closed = closes
    return spans


@lru_cache(1024)
def _read_tag(tag: str) -> tuple[str | None, bool, bool]:
    """Its span's label if it has one, and whether it must be the span's first or last."""
    label = tag[2:] if tag.startswith(_PREFIXES) else None
    return label, tag.startswith(_OPENING), tag.startswith(_CLOSING)


def mark_spans(spans: Iterable[Span], length: int, *, mark_ends: bool = False) -> list[str]:
    """Tag a sentence in IOB2, or in IOBES with ``mark_ends``."""
    tags = [OUTSIDE] * length
    for label, start, end in spans:
        tags[start:end] = [f"B-{label}"] + [f"I-{label}"] * (end - start - 1)
        if mark_ends:
            tags[end - 1] = f"S-{label}" if end - start == 1 else f"E-{label}"
    return tags
