"""``jmt.train``."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path

from jmt.config.loading import ConfigSource, load_config
from jmt.inference.loading import load
from jmt.inference.model import Model
from jmt.training.run import train_into_folder


def train(
    config: ConfigSource,
    out: str | PathLike[str] | None = None,
    *,
    overrides: Iterable[str] = (),
    resume: bool = False,
    device: str | None = None,
) -> Model:
    """Train a model and return it, loaded.

    Args:
        config: A bundled name, a YAML file, or a dict, whose data may be in memory.
        out: The run's folder: by default ``runs/<config name>``, then ``-2``, ``-3``.
        overrides: Changes to the config, such as ``training.epochs=5``.
        resume: Whether to carry on an interrupted run from its last finished epoch.
        device: By default, a GPU if there is one.
    """
    folder = None if out is None else Path(out).expanduser()
    return load(train_into_folder(load_config(config, overrides), folder, resume, device))
