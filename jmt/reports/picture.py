"""A sentence as SVG: arcs above the words, and a row for each tagging task below them.

Everything but the spans takes the colour of the text around it, so any background will do.
"""

import zlib
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from jmt.corpus.sentence import Sentence
from jmt.corpus.spans import Span
from jmt.reports.arcs import Arc, stack_arcs
from jmt.reports.templating import colour, pictures
from jmt.reports.text import pixel_width, shorten

_WORD_SIZE = 17
_LABEL_SIZE = 12
_WORD_GAP = 16
_LEVEL_HEIGHT = 22
_ROW_HEIGHT = 25
_LABEL_REACH = 130
"""How far a relation may stand from its arrow, so that scrolling keeps both in view."""

_LEG_OFFSET = 8
"""How far from a word's middle its own arcs leave, clear of the arrow that comes in."""

_COMMON_SPANS = (
    "NP",
    "VP",
    "PP",
    "ADVP",
    "ADJP",
    "SBAR",
    "PRT",
    "LST",
    "PER",
    "ORG",
    "LOC",
    "MISC",
)
"""Labels that take the colours in turn, so that those that are seen together differ."""


class Label(NamedTuple):
    """Text centred on ``x``. A span's has a band of colour behind it."""

    text: str
    x: float
    tooltip: str
    width: float = 0
    colour: str | None = None


class Arrow(NamedTuple):
    """An arc in pixels, from ``start`` over ``top`` and down to ``end``."""

    start: float
    end: float
    top: float
    label: Label


def sentence_picture(sentence: Sentence) -> str:
    """Draw whatever is known of the words. Confidences become tooltips."""
    words = [shorten(word) for word in sentence.words]
    spans = sentence.spans
    rows = {task: spans.get(task, _word_spans(tags)) for task, tags in sentence.word_labels.items()}
    arcs = stack_arcs(sentence.heads or [])
    relations = sentence.relations or [""] * len(words)

    margin = max((_label_width(task) + _WORD_GAP / 2 for task in rows), default=0)
    widths = _column_widths(words, [span for row in rows.values() for span in row])
    if arcs:
        widths = [max(width, 2 * _LEG_OFFSET + _WORD_GAP) for width in widths]
    middles = _middles(widths, margin, arcs, relations)
    foot = _LEVEL_HEIGHT * max((arc.level for arc in arcs), default=0) + (16 if arcs else 0)

    def place(task: str, span: Span) -> Label:
        left = middles[span.start] - widths[span.start] / 2
        right = middles[span.end - 1] + widths[span.end - 1] / 2
        band = _span_colour(span.label) if task in spans else None
        tooltip = _span_tooltip(sentence, task, span)
        return Label(shorten(span.label), (left + right) / 2, tooltip, right - left - 5, band)

    return pictures.get_template("sentence.svg").render(
        width=middles[-1] + widths[-1] / 2 if words else 0,
        height=foot + _ROW_HEIGHT * (len(rows) + 1) + 4,
        foot=foot,
        word_size=_WORD_SIZE,
        label_size=_LABEL_SIZE,
        row_height=_ROW_HEIGHT,
        words=[
            Label(word, middles[index], f"{index + 1}: {sentence.words[index]}")
            for index, word in enumerate(words)
        ],
        rows={task: [place(task, span) for span in row] for task, row in rows.items()},
        arrows=[_arrow(sentence, arc, relations[arc.dependent], middles, foot) for arc in arcs],
    )


def _word_spans(tags: Sequence[str]) -> list[Span]:
    return [Span(tag, word, word + 1) for word, tag in enumerate(tags)]


@lru_cache(1024)
def _label_width(label: str) -> float:
    return pixel_width(shorten(label), _LABEL_SIZE)


def _column_widths(words: list[str], spans: list[Span]) -> list[float]:
    """Room for each word and for its share of every label under it."""
    widths = [pixel_width(word, _WORD_SIZE) + _WORD_GAP for word in words]
    for label, start, end in spans:
        share = (_label_width(label) + _WORD_GAP) / (end - start)
        widths[start:end] = [max(width, share) for width in widths[start:end]]
    return widths


def _middles(
    widths: list[float], margin: float, arcs: list[Arc], relations: Sequence[str]
) -> list[float]:
    """Each word's middle, as far left as the columns and the arcs' labels allow."""
    closing: list[list[Arc]] = [[] for _ in widths]
    for arc in arcs:
        closing[arc.clearing[1]].append(arc)
    middles: list[float] = []
    edge = margin
    for word, width in enumerate(widths):
        middle = edge + width / 2
        for arc in closing[word]:
            if (first := arc.clearing[0]) < word:
                room = _label_width(relations[arc.dependent]) + 2 * _LEG_OFFSET + 4
                middle = max(middle, middles[first] + room)
        middles.append(middle)
        edge = middle + width / 2
    return middles


def _arrow(sentence: Sentence, arc: Arc, relation: str, middles: list[float], foot: float) -> Arrow:
    direction = (arc.dependent > arc.head) - (arc.dependent < arc.head)
    start = middles[arc.head] + direction * _LEG_OFFSET
    left, right = (start if word == arc.head else middles[word] for word in arc.clearing)
    reach = min((right - left) / 2, _LABEL_REACH + _label_width(relation) / 2)
    label_x = right - reach if direction > 0 else left + reach
    head = f"{sentence.words[arc.head]} → " if direction else ""
    confidences = [
        f"{name} {sentence.confidences[key][arc.dependent]:.1%}"
        for name, key in (("head", "heads"), ("relation", "relations"))
        if key in sentence.confidences
    ]
    tooltip = _tooltip(f"{relation}: {head}{sentence.words[arc.dependent]}", confidences)
    top = foot - arc.level * _LEVEL_HEIGHT
    return Arrow(start, middles[arc.dependent], top, Label(shorten(relation), label_x, tooltip))


def _span_tooltip(sentence: Sentence, task: str, span: Span) -> str:
    confidences = sentence.confidences.get(task, [])[span.start : span.end]
    return _tooltip(f"{task}: {span.label}", [f"{value:.1%}" for value in confidences])


def _tooltip(decision: str, confidences: list[str]) -> str:
    return f"{decision} ({', '.join(confidences)})" if confidences else decision


def _span_colour(label: str) -> str:
    if label in _COMMON_SPANS:
        return colour(_COMMON_SPANS.index(label))
    return colour(zlib.crc32(label.encode(errors="replace")))
