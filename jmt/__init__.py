"""One small model for a ladder of language tasks.

model = jmt.load("runs/english")
model("Raw text. Any length.")

Names are imported on first use, so that ``import jmt`` needs nothing and costs nothing.
"""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from jmt.corpus.sentence import Frame, Pair, Sentence
    from jmt.corpus.spans import Span
    from jmt.errors import UserError
    from jmt.inference.loading import load
    from jmt.inference.model import Model
    from jmt.training.entry import train

os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # ONNX Runtime would report each use.

__all__ = ["Frame", "Model", "Pair", "Sentence", "Span", "UserError", "load", "train"]

_HOMES = {
    "Frame": "jmt.corpus.sentence",
    "Model": "jmt.inference.model",
    "Pair": "jmt.corpus.sentence",
    "Sentence": "jmt.corpus.sentence",
    "Span": "jmt.corpus.spans",
    "UserError": "jmt.errors",
    "load": "jmt.inference.loading",
    "train": "jmt.training.entry",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'jmt' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
