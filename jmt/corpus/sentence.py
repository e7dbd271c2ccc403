"""The two things that are read, annotated and written: a sentence and a pair of them."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from jmt.corpus.spans import Span, find_spans, is_span_tagging

if TYPE_CHECKING:
    import numpy as np

MAX_WORDS = 2000
"""The longest sentence that is accepted."""

NO_LABEL = ""
"""Stands in gold data for a tag or relation that the file does not give."""

NO_HEAD = -1
"""Stands in gold data for a head that the file does not give."""


@dataclass(slots=True)
class Frame:
    """A label for each word, given a head for each: the arguments of one predicate, say.

    Attributes:
        heads: Counted from 1, with 0 for the root.
    """

    heads: list[int]
    labels: list[str] = field(default_factory=list)
    confidences: list[float] = field(default_factory=list, repr=False, compare=False)

    @property
    def predicate(self) -> int | None:
        """The head that all words share, if they do."""
        return (self.heads[0] or None) if len(set(self.heads)) == 1 else None


@dataclass(slots=True)
class Sentence:
    """A sentence's words and whatever is known about them.

    Attributes:
        tags: One tag per word for each tagging task. Predicted span tags are IOB2.
        heads: Each word's head, counted from 1, with 0 for the root.
        labels: The label that each classification task gives the whole sentence.
        scores: The score that each similarity task gives the whole sentence.
        frames: The frames of each ``dual`` task.
        features: What is given for each word, under the name of a ``feature`` embedding.
        confidences: The probability of each word's decision, under the name of the tagging task,
            or under ``heads`` and ``relations``.
        probabilities: The probability of every label, for each classification task.
        vector: The sentence as one vector, if it was asked for.
        text: The sentence as written, if it came from raw text.
        offsets: Each word's start and end in the whole raw text, in characters.
        space_before: The whitespace that opens the raw text, on its first sentence.
        space_after: The whitespace between this sentence and the next in the raw text.
        source: The lines of the CoNLL-U block that it came from, to be written back.
        line: Where it starts in its file, counted from 1.
    """

    words: list[str]
    tags: dict[str, list[str]] = field(default_factory=dict)
    heads: list[int] | None = None
    relations: list[str] | None = None
    labels: dict[str, str] = field(default_factory=dict)
    scores: dict[str, float] = field(default_factory=dict)
    frames: dict[str, list[Frame]] = field(default_factory=dict, repr=False)
    features: dict[str, list[str]] = field(default_factory=dict, repr=False)
    confidences: dict[str, list[float]] = field(default_factory=dict, repr=False, compare=False)
    probabilities: dict[str, dict[str, float]] = field(
        default_factory=dict, repr=False, compare=False
    )
    vector: np.ndarray | None = field(default=None, repr=False, compare=False)
    text: str | None = field(default=None, repr=False)
    offsets: list[tuple[int, int]] | None = field(default=None, repr=False)
    space_before: str = field(default="", repr=False)
    space_after: str = field(default="", repr=False)
    source: list[str] | None = field(default=None, repr=False, compare=False)
    line: int | None = field(default=None, repr=False, compare=False)

    @property
    def sentences(self) -> tuple[Sentence]:
        """The rows that this example takes in a batch."""
        return (self,)

    @property
    def word_labels(self) -> dict[str, list[str]]:
        """The tags, then each frame's labels: as ``roles-4`` if word 4 is its predicate."""
        rows = dict(self.tags)
        for task, frames in self.frames.items():
            for frame in (frame for frame in frames if frame.labels):
                name = f"{task}-{frame.predicate}" if frame.predicate else task
                while name in rows:
                    name += "+"
                rows[name] = frame.labels
        return rows

    @property
    def spans(self) -> dict[str, list[Span]]:
        """The labelled spans of each task whose tags mark spans, such as chunks."""
        return {task: find_spans(tags) for task, tags in self.tags.items() if is_span_tagging(tags)}

    def _repr_html_(self) -> str:
        return _picture(self)


@dataclass(slots=True)
class Pair:
    """Two sentences and how they relate; for entailment the first is the premise.

    Attributes:
        scores: The score of each similarity task.
        labels: The label of each classification task.
        probabilities: The probability of every label or whole score, for each task.
        line: Where it stands in its file, counted from 1.
    """

    first: Sentence
    second: Sentence
    scores: dict[str, float] = field(default_factory=dict)
    labels: dict[str, str] = field(default_factory=dict)
    probabilities: dict[str, dict[str, float]] = field(
        default_factory=dict, repr=False, compare=False
    )
    line: int | None = field(default=None, repr=False, compare=False)

    @property
    def sentences(self) -> tuple[Sentence, Sentence]:
        """The rows that this example takes in a batch."""
        return (self.first, self.second)

    def _repr_html_(self) -> str:
        return _picture(self)


class Document(list[Sentence]):
    """The sentences of a text: a list that a notebook shows as pictures."""

    def _repr_html_(self) -> str:
        return "".join(map(_picture, self))


Example = Sentence | Pair


def _picture(example: Example) -> str:
    from jmt.reports.pages import example_html  # Only a notebook comes this way.

    return example_html(example)
