"""One label per word: parts of speech, and spans such as chunks or entities."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Literal, Self

import numpy as np

from jmt.config.task import TaskSettings
from jmt.corpus.conllu import COLUMNS
from jmt.corpus.gold import Gold
from jmt.corpus.gold_words import read_tags
from jmt.corpus.sentence import NO_LABEL, Sentence
from jmt.corpus.spans import OUTSIDE, find_spans, is_span_tagging, mark_spans
from jmt.errors import UserError
from jmt.tasks.base import IGNORED, Arrays, Rescore, Task, is_one_per_word, pad, pick, unpad
from jmt.tasks.chains import Chain, marginals, repair_paths, span_constraints, viterbi
from jmt.tasks.metrics import accuracy, span_scores, token_scores


class TaggingSettings(TaskSettings):
    decoder: Literal["greedy", "constrained", "crf"] = "constrained"
    """The best tag for each word; the best well-formed sequence; or a CRF's best sequence."""


@dataclass
class Tagging(Task[TaggingSettings]):
    """Span tags are learned as IOBES and come out as IOB2, whatever the scheme of the data."""

    marks_spans: bool

    settings_type = TaggingSettings
    head = "jmt.model.heads.tagging:TaggingHead"

    @staticmethod
    def read(name: str, settings: TaggingSettings, path: Path) -> Gold:
        return read_tags(path, settings, name)

    @staticmethod
    def fault(name: str, example: Sentence) -> str | None:
        if isinstance(example, Sentence) and is_one_per_word(example.tags.get(name), str, example):
            return None
        return f"expected a sentence with one tag per word, as a string, in tags[{name!r}]"

    @classmethod
    def from_examples(
        cls, name: str, settings: TaggingSettings, examples: Sequence[Sentence]
    ) -> Self:
        tags = {tag for sentence in examples for tag in sentence.tags[name]} - {NO_LABEL}
        marks_spans = is_span_tagging(tags)
        if marks_spans:
            kinds = {tag[2:] for tag in tags - {OUTSIDE}}
            tags = {OUTSIDE} | {f"{prefix}-{kind}" for kind in kinds for prefix in "BIES"}
        return cls(name, settings, "word", sorted(tags), marks_spans)

    def extended(self, examples: Sequence[Sentence]) -> Self:
        if self.from_examples(self.name, self.settings, examples).marks_spans != self.marks_spans:
            raise UserError(f"tasks.{self.name}: of its old and new tags, only one set marks spans")
        return super().extended(examples)

    def targets(self, examples: Sequence[Sentence]) -> Arrays:
        return {"tags": pad(self._numbered(sentence.tags[self.name]) for sentence in examples)}

    def decode(
        self, outputs: Arrays, lengths: np.ndarray, examples: Sequence[Sentence], rescore: Rescore
    ) -> None:
        scores = outputs["scores"]
        if self.settings.decoder == "crf":
            learned = Chain(outputs["start"], outputs["transitions"], outputs["end"])
            path = viterbi(scores, lengths, learned)
            confidences = pick(marginals(scores, lengths, learned), path)
        else:
            constrained = self.marks_spans and self.settings.decoder == "constrained"
            path = repair_paths(scores, lengths, self.rules) if constrained else scores.argmax(-1)
            confidences = np.exp(pick(scores, path))
        rows = zip(examples, self._named(path, lengths), unpad(confidences, lengths), strict=True)
        for sentence, tags, row_confidences in rows:
            sentence.tags[self.name] = tags
            sentence.confidences[self.name] = row_confidences

    def evaluate(self, gold: Sequence[Sentence], predicted: Sequence[Sentence]) -> dict[str, float]:
        gold_tags = list(map(self.gold_tags, gold))
        predicted_tags = [sentence.tags[self.name] for sentence in predicted]
        words = token_scores(chain(*gold_tags), chain(*predicted_tags)) if self._has_outside else {}
        if self.marks_spans:
            return span_scores(gold_tags, predicted_tags) | words
        return accuracy(chain(*gold_tags), chain(*predicted_tags)) | words

    def gold_tags(self, sentence: Sentence) -> list[str]:
        """In the scheme of the predicted ones."""
        tags = sentence.tags[self.name]
        return _as_iob2(tags) if self.marks_spans else tags

    @property
    def main_metric(self) -> str:
        return "f1" if self.marks_spans else "accuracy"

    def decisions(
        self, gold: Sentence, predicted: Sentence
    ) -> Iterator[tuple[str | None, str | None]]:
        sides = zip(gold.tags[self.name], predicted.tags[self.name], strict=True)
        if not self.marks_spans:
            yield from (tags for tags in sides if tags[0] != NO_LABEL)
            return
        known = [(OUTSIDE, OUTSIDE) if tags[0] == NO_LABEL else tags for tags in sides]
        wanted, found = (
            {(start, end): label for label, start, end in find_spans(tags)}
            for tags in zip(*known, strict=True)
        )
        yield from ((wanted.get(place), found.get(place)) for place in wanted | found)

    @property
    def conllu_column(self) -> str | None:
        """The column of CoNLL-U that these tags were learned from, or that their name suggests."""
        column = self.settings.column
        if self.settings.format != "conllu":
            return {"upos": "upos", "pos": "xpos", "xpos": "xpos"}.get(self.name)
        if isinstance(column, int):
            return dict(enumerate(COLUMNS, 1)).get(column)
        return (column or "upos").lower()

    @cached_property
    def rules(self) -> Chain:
        """Which tags may follow which."""
        if self.marks_spans:
            return span_constraints(self.labels)
        free = np.zeros((len(self.labels), len(self.labels)), dtype=np.float32)
        return Chain(free[0], free, free[0])

    @property
    def _has_outside(self) -> bool:
        return OUTSIDE in self.numbers

    def _numbered(self, tags: list[str]) -> list[int]:
        learned = tags
        if self.marks_spans:
            learned = mark_spans(find_spans(tags), len(tags), mark_ends=True)
        return [
            IGNORED if tag == NO_LABEL else self.numbers.get(label, IGNORED)
            for tag, label in zip(tags, learned, strict=True)
        ]

    def _named(self, path: np.ndarray, lengths: np.ndarray) -> list[list[str]]:
        """Turn (rows, words) of label numbers into the tags that users see."""
        if not self.marks_spans:
            return unpad(self.names[path], lengths)
        previous = np.full_like(path, self.numbers[OUTSIDE])
        previous[:, 1:] = path[:, :-1]
        return unpad(self._iob2_names[previous, path], lengths)

    @cached_property
    def _iob2_names(self) -> np.ndarray:
        """(labels, labels): the IOB2 name of a tag, given the tag before it."""
        names = [
            [mark_spans(find_spans((before, tag)), 2)[1] for tag in self.labels]
            for before in self.labels
        ]
        return np.array(names, dtype=object)


def _as_iob2(tags: list[str]) -> list[str]:
    marked = zip(tags, mark_spans(find_spans(tags), len(tags)), strict=True)
    return [NO_LABEL if tag == NO_LABEL else iob2 for tag, iob2 in marked]
