"""A head and a relation for each word, which together form a tree."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral
from pathlib import Path
from typing import Literal, Self

import numpy as np
from pydantic import NonNegativeInt, PositiveInt

from jmt.config.task import TaskSettings
from jmt.corpus.gold import Gold
from jmt.corpus.gold_words import read_trees, word_on_cycle
from jmt.corpus.sentence import NO_HEAD, NO_LABEL, Sentence
from jmt.tasks.base import IGNORED, Arrays, Rescore, Task, is_one_per_word, pad, pick, unpad
from jmt.tasks.metrics import attachment_scores
from jmt.tasks.trees import decode_trees


class DependencySettings(TaskSettings):
    decoder: Literal["spanning_tree", "eisner"] = "spanning_tree"
    """What repairs the best heads when they form no tree. Eisner's trees are projective."""
    arc_width: PositiveInt | None = 128
    """The width to which dependents and heads are projected for matching; null for none."""
    distances: NonNegativeInt = 12
    """Each word also scores its head's offset, up to this far on either side; 0 for not."""
    hidden: list[PositiveInt] = [192]


@dataclass
class Dependency(Task[DependencySettings]):
    """The root takes only relations that roots have in the training data, and so for the rest."""

    root_relations: list[str]
    inner_relations: list[str]

    settings_type = DependencySettings
    head = "jmt.model.heads.dependency:DependencyHead"

    @staticmethod
    def read(name: str, settings: DependencySettings, path: Path) -> Gold:
        return read_trees(path, settings)

    @staticmethod
    def fault(name: str, example: Sentence) -> str | None:
        if not isinstance(example, Sentence) or not (
            is_one_per_word(example.heads, Integral, example)
            and is_one_per_word(example.relations, str, example)
        ):
            return "expected a sentence with one head and one relation per word"
        heads = example.heads or []
        if not all(head in range(NO_HEAD, len(heads) + 1) for head in heads):
            return f"a head is out of range: expected 0 to {len(heads)}"
        return "the heads form a cycle" if word_on_cycle(heads) else None

    @classmethod
    def from_examples(
        cls, name: str, settings: DependencySettings, examples: Sequence[Sentence]
    ) -> Self:
        seen = {
            (head == 0, relation)
            for sentence in examples
            for head, relation in _arcs(sentence)
            if head != NO_HEAD and relation != NO_LABEL
        }
        root = sorted(relation for is_root, relation in seen if is_root) or ["root"]
        inner = sorted(relation for is_root, relation in seen if not is_root) or ["dep"]
        if "root" in root:  # As in Universal Dependencies, whatever slips the data has.
            root, inner = ["root"], [relation for relation in inner if relation != "root"]
        labels = sorted({*root, *inner, *(relation for _, relation in seen)})
        return cls(name, settings, "tree", labels, root, inner)

    def extended(self, examples: Sequence[Sentence]) -> Self:
        found, task = (
            self.from_examples(self.name, self.settings, examples),
            super().extended(examples),
        )
        task.root_relations = sorted({*self.root_relations, *found.root_relations})
        task.inner_relations = sorted({*self.inner_relations, *found.inner_relations})
        return task

    def targets(self, examples: Sequence[Sentence]) -> Arrays:
        heads = pad(sentence.heads or () for sentence in examples)
        relations = pad(
            [self.numbers.get(relation, IGNORED) for relation in sentence.relations or ()]
            for sentence in examples
        )
        return {"heads": heads, "relations": np.where(heads == NO_HEAD, IGNORED, relations)}

    def decode(
        self, outputs: Arrays, lengths: np.ndarray, examples: Sequence[Sentence], rescore: Rescore
    ) -> None:
        arc_scores = outputs["scores"]
        heads = decode_trees(arc_scores, lengths, projective=self.settings.decoder == "eisner")
        relation_scores = rescore({"states": outputs["states"], "heads": heads})
        relations = (relation_scores + self._penalties[np.sign(heads)]).argmax(-1)
        rows = zip(
            examples,
            unpad(heads, lengths),
            unpad(self.names[relations], lengths),
            unpad(np.exp(pick(arc_scores, heads)), lengths),
            unpad(np.exp(pick(relation_scores, relations)), lengths),
            strict=True,
        )
        for sentence, row_heads, row_relations, head_confidences, relation_confidences in rows:
            sentence.heads, sentence.relations = row_heads, row_relations
            sentence.confidences["heads"] = head_confidences
            sentence.confidences["relations"] = relation_confidences

    def evaluate(self, gold: Sequence[Sentence], predicted: Sequence[Sentence]) -> dict[str, float]:
        return attachment_scores(gold, predicted)

    @property
    def main_metric(self) -> str:
        return "las"

    def decisions(
        self, gold: Sentence, predicted: Sentence
    ) -> Iterator[tuple[str | None, str | None]]:
        for (head, relation), (found_head, found) in zip(
            _arcs(gold), _arcs(predicted), strict=True
        ):
            if head == found_head:
                yield relation, found
            elif head != NO_HEAD:
                yield from ((relation, None), (None, found))

    @cached_property
    def _penalties(self) -> np.ndarray:
        """(2, labels): minus infinity for what a root cannot be, then for what others cannot."""
        kinds = (self.root_relations, self.inner_relations)
        allowed = [[label in kind for label in self.labels] for kind in kinds]
        return np.where(allowed, 0, -np.inf).astype(np.float32)


def _arcs(sentence: Sentence) -> Iterator[tuple[int, str]]:
    return zip(sentence.heads or (), sentence.relations or (), strict=True)
