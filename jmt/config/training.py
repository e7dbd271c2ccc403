"""The settings of the trainer."""

from typing import Literal

from pydantic import NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt

from jmt.config.section import Name, Probability, Section


class Training(Section):
    epochs: PositiveInt = 30
    patience: PositiveInt | None = 10
    """Stop after this many epochs without a new best."""
    select: Name | None = None
    """The task whose dev score picks the best epoch: by default, the mean of all."""
    seed: NonNegativeInt = 1

    rounds: PositiveInt = 10
    """How often an epoch climbs the ladder, each time on its share of every task's data."""
    order: Literal["listed", "random"] = "listed"
    batch_words: PositiveInt = 1000
    """The most words in a batch, padding included."""
    batch_size: PositiveInt | None = None
    """The most examples in a batch."""

    optimizer: Literal["adamw", "sgd"] = "adamw"
    learning_rate: PositiveFloat = 0.004
    decay: Literal["linear"] | NonNegativeFloat = "linear"
    """A linear fall to zero, or ρ for a rate of ``learning_rate / (1 + ρ · epochs done)``."""
    loss_per: Literal["word", "example"] = "word"
    """What the summed loss of a word-level task is divided by."""
    clip: PositiveFloat = 1.0
    """The largest norm of a step's gradient."""
    clip_per_layer: PositiveFloat | None = None
    """Lowers ``clip`` to this much for each layer that the task uses."""
    weight_decay: NonNegativeFloat = 0.02
    head_weight_decay: NonNegativeFloat = 0.02
    delta: NonNegativeFloat = 1.0
    """δ of successive regularization, for embeddings and layers."""
    head_delta: NonNegativeFloat = 10.0
    """δ for the heads of lower tasks."""
    averaging: Probability = 0.0
    """Score and save a running average of the weights, of which this much survives an epoch."""
    precision: Literal["auto", "bfloat16", "float32"] = "auto"
