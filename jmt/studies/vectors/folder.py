"""A result: ``word.txt`` and ``charNgram.txt`` as in the paper's release, and a record."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import orjson

from jmt.files import reading

WORDS, NGRAMS, RECORD = "word.txt", "charNgram.txt", "vectors.json"

_DECIMALS = 4


def write_vectors(path: Path, keys: list[str], vectors: np.ndarray) -> None:
    """A line for each key: it and its row of the (keys, width) vectors."""
    with path.open("wb") as file:
        for key, vector in zip(keys, vectors.round(_DECIMALS), strict=True):
            numbers = orjson.dumps(vector, option=orjson.OPT_SERIALIZE_NUMPY)[1:-1]
            file.write(b"%b %b\n" % (key.encode(), numbers.replace(b",", b" ")))


def read_record(folder: Path) -> dict[str, Any]:
    with reading(folder / RECORD) as path:
        return json.loads(path.read_bytes())


def config_lines(folder: Path) -> str:
    """The ``embeddings`` of a config that starts from a result."""
    settings = read_record(folder)["settings"]

    def start(name: str) -> str:
        path = json.dumps(str(folder.resolve() / name), ensure_ascii=False)
        return f"width: {settings['width']}, file: {path}"

    lines = ["embeddings:", f"  words: {{type: words, {start(WORDS)}}}"]
    if sizes := settings["sizes"]:
        lines.append(f"  characters: {{type: ngrams, sizes: {sizes}, {start(NGRAMS)}}}")
    return "\n".join(lines)
