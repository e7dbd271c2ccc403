"""The word-piece table of a pretrained model, from a model hub or a folder."""

import logging
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from safetensors import safe_open

from jmt.config.network import Pieces
from jmt.errors import UserError
from jmt.features.folder import reading
from jmt.features.lexicons import WordPieces

logger = logging.getLogger(__name__)


def load_pieces(key: str, settings: Pieces) -> tuple[WordPieces, np.ndarray]:
    """The tokenizer, and the principal components of its table as (pieces, width)."""
    logger.info("Word pieces come from %s, under that model's licence.", settings.source)
    with reading(_find(key, settings.source, "tokenizer.json")) as path:
        pieces = WordPieces(path.read_text(encoding="utf-8"))
    with (
        reading(_find(key, settings.source, "model.safetensors")) as path,
        safe_open(path, "numpy") as weights,
    ):
        shapes = {name: weights.get_slice(name).get_shape() for name in weights.keys()}  # noqa: SIM118
        names = [name for name, shape in shapes.items() if shape[1:] and shape[0] >= pieces.size]
        if not names:
            raise UserError(f"{key}: {settings.source} has no table with a row for each piece")
        name = max(names, key=lambda name: "embed" in name)
        table = weights.get_tensor(name)[: pieces.size].astype(np.float32)
    centred = table - table.mean(axis=0)
    _, directions = np.linalg.eigh(centred.T @ centred)
    return pieces, centred @ directions[:, ::-1][:, : settings.width]


def _find(key: str, source: str, file_name: str) -> Path:
    if Path(source).is_dir():
        return Path(source) / file_name
    try:
        return Path(hf_hub_download(source, file_name))
    except Exception as error:  # The hub's client raises errors of several libraries.
        cause = str(error).partition("\n")[0]
        raise UserError(
            f"{key}: {source} is no folder, and the model hub did not give its {file_name}: {cause}"
        ) from error
