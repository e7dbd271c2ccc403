"""Metal's stacks of ``initial`` and ``intermediate`` layers, as embeddings and layers."""

from dataclasses import dataclass, field, replace
from typing import Annotated, Any, Literal

from pydantic import Field, PositiveInt

from jmt.config.metal_blocks import Block
from jmt.config.section import Probability
from jmt.errors import UserError

Entries = dict[str, dict[str, Any]]
OptionalSize = Annotated[int, Field(ge=-1)]
"""Metal writes -1 for what is switched off."""

VECTORS = "vectors"
"""The embedding in the place of Metal's GloVe. Every stack reads it, once the user defines it."""

_MOST_INTERMEDIATES = 10
_FEATURES = {"pos": ("posTagEmbeddingSize", 2), "entity": ("neTagEmbeddingSize", 3)}
"""The key that gives each feature's width, and the column that holds its values."""


@dataclass(frozen=True)
class Stack:
    """Some embeddings, and the layers on them so far.

    Attributes:
        features: The column of each feature embedding.
        dropout: That of the ``initial`` layer, if it sets one.
        needs_dual: What to raise for a basic task, if the embeddings depend on given heads.
    """

    embeddings: Entries
    features: dict[str, int]
    dropout: float | None
    needs_dual: UserError | None
    layers: Entries = field(default_factory=dict)

    @property
    def top(self) -> str:
        return list(self.layers)[-1]

    def with_layer(self, name: str, settings: dict[str, Any], dropout: float | None) -> "Stack":
        rates = [dropout] if self.layers else [dropout, self.dropout]
        layer = settings | {"inputs": [self.top] if self.layers else [VECTORS, *self.embeddings]}
        if given := [rate for rate in rates if rate is not None]:
            layer["input_dropout"] = max(given)
        if dropout is not None:
            layer["vertical_dropout"] = dropout
        return replace(self, layers=self.layers | {name: layer})


def read_initial(initial: Block, prefix: str = "") -> Stack:
    """A new stack, whose embeddings' names start with ``prefix``."""
    for key in ("c2i", "tag2i", "ne2i"):
        initial.dismiss(key, "this table is built from the training data")
    embeddings = _spelling_embeddings(initial)
    features = {}
    for name, (key, column) in _FEATURES.items():
        if width := _size(initial, key):
            embeddings[name] = {"type": "feature", "width": width}
            features[prefix + name] = column

    is_old = "positionWindowSize" in initial and "distanceEmbeddingSize" not in initial
    distance = "position" if is_old else "distance"  # Metal 8.1.0 called distances positions.
    if not is_old and (width := _size(initial, "positionEmbeddingSize")):
        embeddings["position"] = {"type": "position", "width": width}
    needs_dual = None
    cause = "it needs a given head for each word, so every task that reads it must have type dual"
    if width := _size(initial, f"{distance}EmbeddingSize"):
        embeddings["distance"] = {"type": "distance", "width": width}
        if (window := initial.get(f"{distance}WindowSize", OptionalSize, -1)) >= 0:
            embeddings["distance"]["reach"] = max(window, 1)
        needs_dual = initial.fault(f"{distance}EmbeddingSize", cause)
    else:
        initial.dismiss(f"{distance}WindowSize", f"{distance}EmbeddingSize is off")
    if initial.get("useIsPredicate", bool):
        embeddings["predicate"] = {"type": "predicate"}
        needs_dual = needs_dual or initial.fault("useIsPredicate", cause)

    named = {prefix + name: settings for name, settings in embeddings.items()}
    return Stack(named, features, initial.get("dropoutProb", Probability), needs_dual)


def add_intermediates(stack: Stack, layers: Block, prefix: str = "") -> Stack:
    for number in range(1, _MOST_INTERMEDIATES + 1):
        if (key := f"intermediate{number}") not in layers:
            layers.dismiss_numbered("intermediate", f"there is no {key}, so reading stops there")
            return stack
        rnn = layers.block(key)
        settings = {
            "type": rnn.get("type", Literal["lstm", "gru"], "lstm"),
            "units": rnn.require("rnnStateSize", PositiveInt),
            "depth": rnn.get("numLayers", PositiveInt, 1),
            "highway": rnn.get("useHighwayConnections", bool, False),
        }
        stack = stack.with_layer(prefix + key, settings, rnn.get("dropoutProb", Probability))
    layers.dismiss_numbered("intermediate", f"Metal reads no more than {_MOST_INTERMEDIATES}")
    return stack


def _spelling_embeddings(initial: Block) -> Entries:
    return {
        "words": {
            "type": "words",
            "width": initial.get("learnedWordEmbeddingSize", PositiveInt, 128),
            "lowercase": False,
        },
        "characters": {
            "type": "characters",
            "width": initial.get("charEmbeddingSize", PositiveInt, 32),
            "units": initial.get("charRnnStateSize", PositiveInt, 16),
        },
    }


def _size(initial: Block, key: str) -> int:
    """The width of an optional embedding: 0 if it is off."""
    return max(initial.get(key, OptionalSize, 0), 0)
