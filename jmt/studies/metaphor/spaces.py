"""Where word vectors come from."""

import tempfile
from collections.abc import Collection
from pathlib import Path
from typing import Literal

from tokenizers import Tokenizer

from jmt.corpus.files import fault
from jmt.features.pretrained import load_pieces, open_source
from jmt.studies.metaphor.counts import count_vectors
from jmt.studies.vectors.folder import WORDS
from jmt.studies.vectors.spaces import Vectors, read_words
from jmt.studies.vectors.text import Text, read_passages

Kind = Literal["vectors", "text", "source"]
"""The options that name a space."""

_PRINCIPAL_COMPONENTS = 300


def file_of(kind: Kind, place: str) -> Path:
    """The file whose content settles a space."""
    if kind == "source":
        file = open_source("--source", place)[0] / "model.safetensors"
    else:
        file = Path(place, WORDS) if kind == "vectors" and Path(place).is_dir() else Path(place)
    if not file.is_file():
        raise fault(file, None, "no such file")
    return file


def build_space(kind: Kind, place: str, wanted: Collection[str], scratch: Path) -> Vectors:
    if kind == "vectors":
        return read_words(file_of(kind, place), wanted)
    if kind == "source":
        return _piece_vectors(place, wanted)
    with tempfile.TemporaryDirectory(dir=scratch) as folder:
        passages = map(str.lower, read_passages([Path(place)]))
        return count_vectors(Text.write(passages, Path(folder, "text")))


def _piece_vectors(source: str, wanted: Collection[str]) -> Vectors:
    """The mean of each word's rows in a model's input table: for its own words and the wanted."""
    pieces, table = load_pieces("--source", source, _PRINCIPAL_COMPONENTS)
    entries = Tokenizer.from_str(pieces.to_json()).get_vocab()
    own = (entry.lstrip("Ġ▁").lower() for entry in entries)
    words = sorted({*filter(str.isalpha, own), *wanted})
    return {word: table[pieces.rows([word])[0]].mean(axis=0) for word in words}
