"""What tells a study that a run it has kept was made from other files."""

from collections.abc import Mapping
from pathlib import Path

from jmt.config.schema import Config
from jmt.files import checksum
from jmt.tasks.data import Splits, digest


def checksum_of_inputs(config: Config, data: Mapping[str, Splits]) -> str:
    """Of every split, and of any files of vectors."""
    files = filter(None, (getattr(own, "file", None) for own in config.embeddings.values()))
    tests = {name: Splits(splits.test, [], []) for name, splits in data.items()}
    return " ".join([digest(data), digest(tests), *(checksum(Path(file)) for file in files)])
