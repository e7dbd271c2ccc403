"""The tokenizer and the word-piece table of a pretrained model."""

import logging
from pathlib import Path

import numpy as np
from safetensors import safe_open

from jmt.errors import UserError
from jmt.features.hub import fetch
from jmt.features.lexicons import WordPieces
from jmt.files import reading

logger = logging.getLogger(__name__)


def open_source(key: str, source: str) -> tuple[Path, WordPieces]:
    """The folder of a pretrained model, and its tokenizer."""
    logger.info("%s is %s, which has a licence of its own.", key, source)
    try:
        folder = fetch(source, ("tokenizer.json", "config.json", "model*.safetensors*"))
    except UserError as error:
        raise UserError(f"{key}: {error}") from None
    with reading(folder / "tokenizer.json") as path:
        return folder, WordPieces(path.read_text(encoding="utf-8"))


def load_pieces(key: str, source: str, width: int) -> tuple[WordPieces, np.ndarray]:
    """The tokenizer, and the principal components of its table as (pieces, width)."""
    folder, pieces = open_source(key, source)
    with reading(folder / "model.safetensors") as path, safe_open(path, "pt") as weights:
        shapes = {name: weights.get_slice(name).get_shape() for name in weights.keys()}  # noqa: SIM118
        names = [name for name, shape in shapes.items() if shape[1:] and shape[0] >= pieces.size]
        if not names:
            raise UserError(f"{key}: {source} has no table with a row for each piece")
        name = max(names, key=lambda name: "embed" in name)
        table = weights.get_tensor(name)[: pieces.size].float().numpy()
    return pieces, principal_components(table, width)


def principal_components(table: np.ndarray, width: int) -> np.ndarray:
    """(rows, any width) to (rows, at most ``width``), centred."""
    centred = table - table.mean(axis=0)
    _, directions = np.linalg.eigh(centred.T @ centred)
    return centred @ directions[:, ::-1][:, :width]
