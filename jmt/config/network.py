"""The settings of embeddings and layers."""

from typing import Annotated, Literal

from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt

from jmt.config.section import Name, Probability, Section


class Table(Section):
    """A learned table with a row for each unit (word, n-gram, affix) of the training data."""

    width: PositiveInt = 64
    min_count: PositiveInt = 1
    """Units that are rarer than this in the training data get no row."""
    initial_range: PositiveFloat = 0.01


class Words(Table):
    type: Literal["words"] = "words"
    lowercase: bool = True
    word_dropout: NonNegativeFloat = 0.25
    """α: in training, a word counts as unknown with probability α / (α + its count)."""


class Ngrams(Table):
    type: Literal["ngrams"] = "ngrams"
    sizes: list[PositiveInt] = [2, 3, 4]


class Affixes(Table):
    type: Literal["affixes"] = "affixes"
    min_count: PositiveInt = 3
    prefixes: list[PositiveInt] = [1, 2, 3]
    suffixes: list[PositiveInt] = [1, 2, 3, 4]


class Pieces(Section):
    """The frozen word-piece table of a pretrained model."""

    type: Literal["pieces"] = "pieces"
    source: str
    """A model hub id, or a folder with ``tokenizer.json`` and ``model.safetensors``."""
    width: PositiveInt = 256
    """How many principal components of the table to keep, at most."""


Embedding = Annotated[Words | Ngrams | Affixes | Pieces, Field(discriminator="type")]


class Encoder(Section):
    """How a layer computes its states."""

    type: Literal["lstm", "residual", "projection"] = "residual"
    units: PositiveInt = 128
    """Per direction: the states are twice as wide."""
    depth: PositiveInt = 1
    input_dropout: Probability = 0.25
    vertical_dropout: Probability = 0.25
    dropout_mask: Literal["word", "sentence"] = "sentence"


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
