"""The settings of layers, and of the ladder that links them."""

from typing import Literal

from pydantic import Field, PositiveInt, ValidationInfo, field_validator

from jmt.config.section import Name, Probability, Section

Order = Literal[
    "left_to_right", "right_to_left", "bidirectional", "supervised", "semi_supervised", "latent"
]


class Tree(Section):
    """A shift-reduce Tree-LSTM that composes a layer's word states into one sentence vector."""

    order: Order
    parser: str | None = None
    """The model whose trees the supervised orders learn from. Without one, the data has heads."""
    parsed_epochs: PositiveInt = 3
    """For how long ``semi_supervised`` follows those trees."""
    tracking: PositiveInt | None = None
    """The units of a tracking LSTM."""
    policy_width: PositiveInt = 64

    @property
    def needs_trees(self) -> bool:
        return self.order in ("supervised", "semi_supervised")

    @property
    def has_policy(self) -> bool:
        return self.needs_trees or self.order == "latent"


class Encoder(Section):
    """How a layer computes its states."""

    type: Literal["residual", "lstm", "gru", "projection"] = "residual"
    units: PositiveInt = 96
    """Per direction: the states are twice as wide."""
    depth: PositiveInt = 1
    highway: bool = False
    """Whether an ``lstm`` or ``gru`` layer passes its inputs on, beside its states."""
    input_dropout: Probability = 0.33
    vertical_dropout: Probability = 0.3
    dropout_mask: Literal["word", "sentence"] = "sentence"
    tree: Tree | None = None

    @field_validator("highway")
    @classmethod
    def _needs_plain_layer(cls, highway: bool, known: ValidationInfo) -> bool:
        if highway and known.data.get("type") not in ("lstm", "gru"):
            raise ValueError("only a layer of type lstm or gru has this")
        return highway


class Layer(Encoder):
    """An encoder and what it reads."""

    inputs: list[Name] = Field(min_length=1)
    """Embeddings and other layers."""
    labels: list[Name] = []
    """Tagging tasks whose weighted label embeddings it also reads."""


class Ladder(Section):
    """The links of the graph that is built when a config has no ``layers``."""

    shortcuts: bool = True
    vertical: bool = True
    label_embeddings: bool = True
