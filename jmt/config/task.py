"""The settings that every type of task has. Each type adds its own in ``jmt.tasks``."""

from itertools import pairwise
from typing import Any

from pydantic import Field, NonNegativeInt, PositiveInt, field_validator

from jmt.config.layout import Layout
from jmt.config.section import Name, Probability
from jmt.config.training import Pace

SPLITS = ("train", "dev", "test")


class TaskSettings(Layout, Pace):
    type: str

    corpus: str | None = None
    """A catalogue entry, which supplies the splits that are not given."""
    train: str | list[Any] | None = None
    """A file, or examples in memory."""
    dev: str | list[Any] | None = None
    test: str | list[Any] | None = None
    folder: str | None = None
    sections: dict[str, tuple[NonNegativeInt, NonNegativeInt]] = {}
    """For each split that is not given, its first and last section among the folder's files."""
    holdout: float = Field(0.1, gt=0, lt=1)
    """The part of ``train`` that serves as ``dev`` when there is none."""

    layer: Name | None = None
    """The layer that the head reads: by default, the one named like the task."""
    labels: list[Name] | None = None
    """Sentence- or pair-level tasks whose label embeddings the head reads."""
    encoder: dict[str, Any] = {}
    """Changes to this task's own layer of the ladder."""
    label_width: PositiveInt | None = None
    """The width of this task's label embeddings: by default, that of its layer's states."""

    hidden: list[PositiveInt] = []
    """The widths of the classifier's hidden layers."""
    maxout: PositiveInt | None = None
    """Makes the hidden layers maxout layers with this many pieces, in place of ReLU."""
    dropout: Probability = 0.2

    @field_validator("sections")
    @classmethod
    def _are_apart(cls, sections: dict[str, tuple[int, int]]) -> dict[str, tuple[int, int]]:
        if sections.keys() - set(SPLITS) or any(first > last for first, last in sections.values()):
            raise ValueError("expected train, dev or test, each with its first and last section")
        if any(low[1] >= high[0] for low, high in pairwise(sorted(sections.values()))):
            raise ValueError("two splits share a section")
        return sections
