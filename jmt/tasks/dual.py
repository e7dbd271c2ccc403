"""A label for each word given its head: relations in a tree, or the arguments of a predicate.

Each frame of a sentence becomes an instance of its own, whose ``heads`` are the frame's. From
there on this is tagging.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from numbers import Integral
from pathlib import Path
from typing import Self

import numpy as np
from pydantic import NonNegativeInt, PositiveInt

from jmt.config.section import Name
from jmt.corpus.block import Block
from jmt.corpus.frames import find_frames
from jmt.corpus.gold import Gold
from jmt.corpus.gold_words import read_frames
from jmt.corpus.sentence import Frame, Sentence
from jmt.corpus.spans import OUTSIDE
from jmt.tasks.base import Arrays, Rescore, is_one_per_word
from jmt.tasks.tagging import Tagging, TaggingSettings


class DualSettings(TaggingSettings):
    heads_from: Name | None = None
    """In prediction, the parser whose tree is labelled, or the tagger that finds predicates."""
    predicate_column: PositiveInt | None = None
    """In CoNLL-U, the column that marks predicates. A column of arguments for each follows it."""
    distance_width: NonNegativeInt = 32
    """The width of the head's embedding of the offset between a word and its head; 0 for none."""
    hidden: list[PositiveInt] = [192]


@dataclass
class Dual(Tagging):
    settings: DualSettings

    settings_type = DualSettings
    head = "jmt.model.heads.dual:DualHead"
    conllu_column = None

    @staticmethod
    def read(name: str, settings: DualSettings, path: Path) -> Gold:  # type: ignore[override]
        return read_frames(path, settings, name, settings.predicate_column)

    @staticmethod
    def fault(name: str, example: Sentence) -> str | None:
        frames = example.frames.get(name) if isinstance(example, Sentence) else None
        if not frames or not all(is_one_per_word(each.labels, str, example) for each in frames):
            return f"expected a sentence with frames[{name!r}], each with one label per word"
        return _fault_in_heads(name, example)

    @classmethod
    def from_examples(
        cls, name: str, settings: TaggingSettings, examples: Sequence[Sentence]
    ) -> Self:
        task = super().from_examples(name, settings, _instances(name, examples))
        task.unit = "frame"
        return task

    @property
    def main_metric(self) -> str:
        """Most words of a frame are no argument, so accuracy would say little."""
        return "token_f1" if self._has_outside and not self.marks_spans else super().main_metric

    @property
    def suppliers(self) -> list[str]:
        return [self.settings.heads_from] if self.settings.heads_from else []

    def take_given(self, block: Block, sentence: Sentence) -> None:
        if not self.suppliers:
            found = find_frames(block, self.settings.predicate_column)
            sentence.frames[self.name] = [Frame(heads) for heads, _ in found]

    def lacks(self, sentence: Sentence) -> str | None:
        if self.name in sentence.frames:
            return _fault_in_heads(self.name, sentence)
        if self.suppliers:
            return None
        return f"{self.name} has no heads_from, so the input must give frames[{self.name!r}]"

    def instances(self, examples: Sequence[Sentence]) -> list[Sentence]:
        for sentence in examples:
            if self.name not in sentence.frames:
                sentence.frames[self.name] = self._supplied_frames(sentence)
        return _instances(self.name, examples)

    def decode(
        self, outputs: Arrays, lengths: np.ndarray, examples: Sequence[Sentence], rescore: Rescore
    ) -> None:
        super().decode(outputs, lengths, examples, rescore)
        for instance in examples:
            (frame,) = instance.frames[self.name]
            frame.labels = instance.tags[self.name]
            frame.confidences = instance.confidences[self.name]

    def evaluate(self, gold: Sequence[Sentence], predicted: Sequence[Sentence]) -> dict[str, float]:
        return super().evaluate(self.instances(gold), self.instances(predicted))

    def decisions(
        self, gold: Sentence, predicted: Sentence
    ) -> Iterator[tuple[str | None, str | None]]:
        for sides in zip(self.instances([gold]), self.instances([predicted]), strict=True):
            yield from super().decisions(*sides)

    def _supplied_frames(self, sentence: Sentence) -> list[Frame]:
        tags = sentence.tags.get(self.settings.heads_from or "")
        if tags is None:
            return [Frame(sentence.heads or [])]
        return [
            Frame([word] * len(tags))
            for word, tag in enumerate(tags, 1)
            if tag != OUTSIDE and not tag.startswith("I-")
        ]


def _instances(name: str, sentences: Sequence[Sentence]) -> list[Sentence]:
    """Each shares its frame with its sentence, which so receives what is decoded."""
    return [
        Sentence(
            sentence.words,
            sentence.tags | {name: frame.labels},
            frame.heads,
            frames={name: [frame]},
            features=sentence.features,
        )
        for sentence in sentences
        for frame in sentence.frames[name]
    ]


def _fault_in_heads(name: str, sentence: Sentence) -> str | None:
    words = len(sentence.words)
    for frame in sentence.frames[name]:
        if not is_one_per_word(frame.heads, Integral, sentence) or not all(
            0 <= head <= words for head in frame.heads
        ):
            return f"a frame of {name} needs one head per word, from 0 to {words}"
    return None
