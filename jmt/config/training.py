"""The settings of the trainer."""

from typing import Literal

from pydantic import NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt

from jmt.config.section import Name, Probability, Section


class Pace(Section):
    """How much some data counts in training."""

    weight: PositiveFloat = 1.0
    """Multiplies the loss."""
    passes: NonNegativeFloat = 1.0
    """How often an epoch goes through the data. Only a task of ``start_from`` may have 0."""
    batch_size: PositiveInt | None = None
    batch_words: PositiveInt | None = None
    delta: NonNegativeFloat | None = None
    """These three take the place of the keys under ``training``."""


class Distillation(Pace):
    teacher: str
    """A model's folder or hub id."""
    text: list[str] = []
    """Files for it to label, of any kind that ``jmt predict`` reads."""
    corpora: list[str] = []
    """Catalogue entries whose training sentences it labels."""
    cache: str | None = None
    """A file in which its transformers find and keep their vectors, as in their ``cache``."""


class Training(Section):
    epochs: PositiveInt = 30
    patience: PositiveInt | None = 10
    """Stop after this many epochs without a new best."""
    select: Name | None = None
    """The task whose dev score picks the best epoch: by default, the mean of all."""
    seed: NonNegativeInt = 1

    rounds: PositiveInt = 10
    """How often an epoch climbs the ladder, each time on its share of every task's data."""
    schedule: Literal["successive", "random_order", "shards", "sampled"] = "successive"
    """Tasks in the listed order; in a new order each round; with all rounds' passes shuffled;
    or a task drawn for each step."""
    batch_words: PositiveInt = 1000
    """The most words in a batch, padding included."""
    batch_size: PositiveInt | None = None
    """The most examples in a batch."""

    optimizer: Literal["adamw", "rmsprop", "sgd"] = "adamw"
    learning_rate: PositiveFloat = 0.004
    decay: Literal["linear"] | NonNegativeFloat = "linear"
    """A linear fall to zero, or ρ for a rate of ``learning_rate / (1 + ρ · epochs done)``."""
    loss_per: Literal["word", "example"] = "word"
    """What the summed loss of a word-level task is divided by."""
    clip: PositiveFloat = 1.0
    """The largest norm of a step's gradient."""
    clip_per_layer: PositiveFloat | None = None
    """Lowers ``clip`` to this much for each layer that the task uses."""
    weight_decay: NonNegativeFloat = 0.08
    head_weight_decay: NonNegativeFloat = 0.08
    delta: NonNegativeFloat = 1.0
    """δ of successive regularization, for embeddings and layers."""
    head_delta: NonNegativeFloat = 10.0
    """δ for the heads of lower tasks."""
    start_delta: NonNegativeFloat = 50.0
    """δ toward the model of ``start_from``, for what its tasks without data depend on."""
    averaging: Probability = 0.3
    """Score and save a running average of the weights, of which this much survives an epoch."""
    average_epochs: PositiveInt = 1
    """The final model is the mean of this many best epochs."""
    precision: Literal["auto", "bfloat16", "float32"] = "auto"
