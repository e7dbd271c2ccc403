"""A network's weights in a model folder."""

from pathlib import Path

import safetensors.torch
import torch

from jmt.features.blueprint import Blueprint
from jmt.features.folder import WEIGHTS
from jmt.files import reading, write_atomically
from jmt.model.network import Network


def save_weights(network: Network, path: Path, precision: torch.dtype = torch.float32) -> None:
    weights = {
        name: tensor.to("cpu", precision if tensor.is_floating_point() else None).contiguous()
        for name, tensor in network.state_dict().items()
    }
    write_atomically(path, safetensors.torch.save(weights))


def read_weights(path: Path) -> dict[str, torch.Tensor]:
    with reading(path):
        return safetensors.torch.load_file(path)


def load_network(blueprint: Blueprint, folder: Path) -> Network:
    """In float32 on the CPU, ready to predict."""
    network = blank_network(blueprint)
    with reading(folder / WEIGHTS) as path:
        network.load_state_dict(read_weights(path))
    return network


def blank_network(blueprint: Blueprint) -> Network:
    """One to load weights into. Making it leaves the caller's random numbers alone."""
    with torch.random.fork_rng(devices=[]):
        return Network(blueprint).eval()
