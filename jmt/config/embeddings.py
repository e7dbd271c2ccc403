"""The settings of embeddings."""

from typing import Annotated, Any, Literal

from pydantic import (
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    ValidationInfo,
    field_validator,
)

from jmt.config.section import Name, Section


class Learned(Section):
    """A table that is learned from scratch."""

    width: PositiveInt = 64
    initial_range: PositiveFloat = 0.01


class Table(Learned):
    """One with a row for each unit (word, n-gram, affix, character) of the training data."""

    min_count: PositiveInt = 1
    """Units that are rarer than this in the training data get no row."""


class Startable(Table):
    """One whose rows may start from pretrained vectors, and go on learning."""

    file: str | None = None
    """Vectors as text. A unit that it lacks starts within ``initial_range``."""


class Words(Startable):
    type: Literal["words"] = "words"
    lowercase: bool = True
    word_dropout: NonNegativeFloat = 0.25
    """α: in training, a word counts as unknown with probability α / (α + its count)."""
    source: str | None = None
    """In place of ``file``, a pretrained model: a word starts as the mean of its pieces."""

    @field_validator("source")
    @classmethod
    def _is_the_only_start(cls, source: str | None, known: ValidationInfo) -> str | None:
        if source and known.data.get("file"):
            raise ValueError("give either this or file, and set the other to null")
        return source


class Ngrams(Startable):
    type: Literal["ngrams"] = "ngrams"
    sizes: list[PositiveInt] = [2, 3, 4]


class Affixes(Table):
    type: Literal["affixes"] = "affixes"
    min_count: PositiveInt = 3
    prefixes: list[PositiveInt] = [1, 2, 3]
    suffixes: list[PositiveInt] = [1, 2, 3, 4]


class Characters(Table):
    """A BiLSTM over a word's characters. ``width`` is that of one character."""

    type: Literal["characters"] = "characters"
    width: PositiveInt = 32
    initial_range: PositiveFloat = 0.3
    units: PositiveInt = 32
    """Per direction: a word's vector is twice as wide."""


class Pieces(Section):
    """The frozen word-piece table of a pretrained model."""

    type: Literal["pieces"] = "pieces"
    source: str
    """A model hub id, or a folder with ``tokenizer.json`` and ``model.safetensors``."""
    width: PositiveInt = 256
    """How many principal components of the table to keep, at most."""


class Vectors(Section):
    """Frozen word vectors from a text file of GloVe, word2vec or fastText."""

    type: Literal["vectors"] = "vectors"
    file: str
    most_words: NonNegativeInt = 100_000
    """How many of the file's first words to keep, besides those of the training data."""
    width: PositiveInt = 300
    """How many principal components to keep, at most."""


class Transformer(Section):
    """The states of a pretrained encoder, averaged over some of its layers and a word's pieces."""

    type: Literal["transformer"] = "transformer"
    source: str
    """A model hub id, or a folder."""
    layers: tuple[NonNegativeInt, NonNegativeInt] | None = None
    """The first and last layer to average: by default, from two fifths up to three quarters."""
    tuned_layers: NonNegativeInt = 0
    """How many layers to fine-tune, from the last one down."""
    rate_factor: PositiveFloat = 0.02
    """Multiplies the learning rate of those."""
    reads_pairs: bool = False
    """Whether it reads the two sentences of a pair as one text, as a cross-encoder does."""
    cache: str | None = None
    """A file that keeps a frozen encoder's features for later runs. By default, memory does."""
    architecture: dict[str, Any] = {}
    """Filled in from the source's ``config.json``."""


class Feature(Learned):
    """A value that the data gives for each word, such as its tag or its entity."""

    type: Literal["feature"] = "feature"
    width: PositiveInt = 32
    task: Name | None = None
    """The tagging task that supplies it in prediction. With none, the input must."""


class Position(Learned):
    type: Literal["position"] = "position"
    width: PositiveInt = 32
    reach: PositiveInt = 100
    """Words further into the sentence than this share a row."""


class Distance(Learned):
    """How far a word is from the head that a ``dual`` task gives it."""

    type: Literal["distance"] = "distance"
    width: PositiveInt = 16
    reach: PositiveInt = 50


class Predicate(Learned):
    """Whether a word is the predicate of the frame that a ``dual`` task labels."""

    type: Literal["predicate"] = "predicate"
    width: PositiveInt = 16
    initial_range: PositiveFloat = 0.5


Counted = Words | Ngrams | Affixes | Characters
"""Those whose rows are the units of the training data's words."""

Placed = Feature | Position | Distance | Predicate
"""Those whose row depends on a word's place in its sentence, not on its spelling."""

Embedding = Annotated[
    Counted | Placed | Pieces | Vectors | Transformer, Field(discriminator="type")
]
