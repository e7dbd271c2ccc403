"""How much batching speeds up the Tree-LSTM, in CPU time on one thread.

    python benchmarks/trees.py

It times composition alone, on random leaves with the lengths of SICK's dev sentences. Batches
have 1,000 words, as in training and prediction. "plain loop" is the cell folded over one sentence
from left to right, with no stack at all: the least that one sentence at a time can cost.
"""

import time
from collections.abc import Callable
from functools import partial, reduce
from typing import Any

import torch
from recording import record
from torch import Tensor

from jmt.config.layers import Layer, Tree
from jmt.config.loading import load_config
from jmt.corpus.sentence import Sentence
from jmt.features.batching import cut_batches
from jmt.model.layers import ProjectionLayer
from jmt.model.trees.layer import TreeLayer
from jmt.training.preparation import load_data

WIDTH, BATCH_WORDS, ALONE, REPEATS = 100, 1000, 100, 3
TREES = {
    "left_to_right": Tree(order="left_to_right"),
    "latent": Tree(order="latent"),
    "latent, with tracking": Tree(order="latent", tracking=50),
}


def machine(layer: TreeLayer, states: Tensor, lengths: Tensor) -> Tensor:
    vectors, _, log_probability = layer.compose(states, {"lengths": lengths}, draws=True)
    return vectors.sum() + log_probability.sum()


def plain_loop(layer: TreeLayer, states: Tensor, lengths: Tensor) -> Tensor:
    leaves = torch.stack([states.tanh(), states], dim=2).unbind(dim=1)
    root = reduce(lambda *sides: layer.composer.cell(torch.stack(sides, dim=1), None), leaves)
    return root[:, 0].sum()


def words_per_second(
    compose: Callable[[Tensor, Tensor], Tensor], batches: list[list[Sentence]], learns: bool
) -> int:
    """The best of a few rounds."""
    lengths = [torch.tensor([len(row.words) for row in batch]) for batch in batches]
    states = [torch.randn(len(own), int(own.max()), WIDTH, requires_grad=learns) for own in lengths]
    seconds = []
    for _ in range(REPEATS):
        start = time.process_time()
        with torch.inference_mode(not learns):
            for total in map(compose, states, lengths):
                if learns:
                    total.backward()
        seconds.append(time.process_time() - start)
    return round(int(torch.cat(lengths).sum()) / min(seconds))


def measure(tree: Tree, sentences: list[Sentence], learns: bool) -> dict[str, Any]:
    leaves = ProjectionLayer(Layer(inputs=["words"], units=WIDTH // 2), [WIDTH], [0])
    layer = TreeLayer(leaves, tree).train(learns)
    if layer.composer.policy:  # An untrained one would always shift.
        torch.nn.init.normal_(layer.composer.policy[-1].weight)
    alone = [[sentence] for sentence in sentences[:: len(sentences) // ALONE]]
    batches = list(cut_batches(sentences, BATCH_WORDS))
    speeds = {
        "batched": words_per_second(partial(machine, layer), batches, learns),
        "alone": words_per_second(partial(machine, layer), alone, learns),
    }
    if not tree.has_policy:
        speeds["plain loop"] = words_per_second(partial(plain_loop, layer), alone, learns)
    return speeds


if __name__ == "__main__":
    torch.set_num_threads(1)
    torch.manual_seed(0)
    dev = load_data(load_config("trees"))["relatedness"].dev
    rows = [sentence for pair in dev for sentence in pair.sentences]
    figures = {
        name: {"training": measure(tree, rows, True), "prediction": measure(tree, rows, False)}
        for name, tree in TREES.items()
    }
    record("trees/speed", {"words_per_cpu_second": figures})
