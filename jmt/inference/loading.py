"""From a model folder to a model, on the right back end."""

import os
from os import PathLike
from typing import Literal

from jmt.errors import UserError
from jmt.features.folder import GRAPHS, read_blueprint, require_graphs
from jmt.features.hub import find_model
from jmt.inference.model import Model

_MOST_DEFAULT_THREADS = 4
"""Decoding holds Python's global lock, so that more threads than this add little."""


def load(
    folder: str | PathLike[str] | None = None,
    *,
    threads: int | None = None,
    device: str = "cpu",
    backend: Literal["onnx", "torch"] | None = None,
) -> Model:
    """Load a trained model.

    Args:
        folder: Or an id on the model hub. By default, the newest finished run under ``runs/``.
        threads: How many cores to use: by default all, up to four.
        device: Where to compute, such as ``cuda``.
        backend: ``onnx`` runs the exported graphs, and is the default on a CPU. ``torch`` runs on
            any device, and also opens an unfinished run or a model with a transformer or a tree.
    """
    path = find_model(folder)
    if threads is not None and threads < 1:
        raise UserError(f"threads: expected at least 1, not {threads}")
    if backend not in (None, "onnx", "torch"):
        raise UserError(f"backend: expected 'onnx' or 'torch', not {backend!r}")
    if backend == "onnx" and device != "cpu":
        raise UserError(f"backend: 'onnx' runs only on a CPU; for {device}, use 'torch'")
    blueprint = read_blueprint(path)
    if backend == "onnx":
        require_graphs(path)
    if backend == "onnx" or (backend is None and device == "cpu" and (path / GRAPHS).exists()):
        from jmt.inference.onnx_backend import OnnxBackend

        workers = threads or min(usable_cores(), _MOST_DEFAULT_THREADS)
        return Model(blueprint, OnnxBackend(blueprint, path, workers))

    import torch

    from jmt.inference.torch_backend import TorchBackend
    from jmt.model.devices import choose_device
    from jmt.model.weights import load_network

    if threads:
        torch.set_num_threads(threads)
    return Model(blueprint, TorchBackend(load_network(blueprint, path).to(choose_device(device))))


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
