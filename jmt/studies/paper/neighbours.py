"""A word's nearest neighbours among the embeddings, and as each layer's LSTM takes them in."""

from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from jmt.corpus.sentence import Sentence
from jmt.features.folder import read_blueprint
from jmt.features.topology import Part
from jmt.model.network import Network
from jmt.model.weights import load_network


@torch.no_grad()
def find_neighbours(folder: Path, word: str, count: int = 5) -> dict[str, list[str]]:
    """By cosine, among the words of the training data: for ``embeddings``, and for each layer."""
    network = load_network(read_blueprint(folder), folder).eval()
    blueprint = network.blueprint
    vocabulary: Any = blueprint.lexicons["words"]
    others = [other for other in vocabulary.counts if other != word]
    batch = network.tensors(blueprint.featurize([Sentence([word, *others])]))
    parts = [Part("embeddings", name) for name in blueprint.embeddings]
    vectors = torch.cat([network.embed(part, batch)[0] for part in parts], dim=-1)

    spaces = {"embeddings": vectors}
    for name in blueprint.layers:
        spaces[name] = vectors @ _word_weights(network, name, vectors.shape[1]).T
    return {
        name: [others[place] for place in _nearest(space, count)] for name, space in spaces.items()
    }


def _word_weights(network: Network, name: str, width: int) -> Tensor:
    """(units, width): the part of the forward LSTM's candidate matrix that reads the words."""
    layers = network.blueprint.layers
    module: Any = network.module(Part("layers", name))
    start = sum(2 * layers[below].units for below in layers[name].inputs if below in layers)
    _, _, candidate, _ = module.stack[0].rnn.weight_ih_l0.chunk(4)
    return candidate[:, start : start + width]


def _nearest(vectors: Tensor, count: int) -> list[int]:
    """Of (1 + others, width), the others that are nearest to the first."""
    return (
        torch.cosine_similarity(vectors[:1], vectors[1:]).argsort(descending=True)[:count].tolist()
    )
