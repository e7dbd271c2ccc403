"""A whole config."""

from typing import Any, Literal

from pydantic import Field

from jmt.config.embeddings import Affixes, Embedding, Words
from jmt.config.layers import Encoder, Ladder
from jmt.config.section import Name, Section
from jmt.config.training import Distillation, Training


def _default_embeddings() -> dict[str, Embedding]:
    return {"words": Words(), "affixes": Affixes()}


class Config(Section):
    name: Name = "model"
    note: str | None = None
    """A remark that is shown with the scores on this config's data."""
    start_from: str | None = None
    """The folder or hub id of a model to grow: its tasks come before those listed here."""

    embeddings: dict[Name, Embedding] = Field(default_factory=_default_embeddings, min_length=1)
    encoder: Encoder = Field(default_factory=Encoder)
    """The defaults of every layer."""
    ladder: Ladder = Field(default_factory=Ladder)
    layers: dict[Name, dict[str, Any]] | None = None
    tasks: dict[Name, dict[str, Any]] = Field(min_length=1)
    """From the lowest to the highest. Each task's type checks its keys."""

    training: Training = Field(default_factory=Training)
    distillation: Distillation | None = None
    export: Literal["int8", "float32"] = "int8"
    """The precision of the saved model."""
