"""The trees that a model composes sentences by, and how well two sets of trees agree."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import torch

from jmt.corpus.sentence import Sentence
from jmt.errors import UserError
from jmt.features.batching import cut_batches
from jmt.features.blueprint import VECTOR
from jmt.features.folder import read_blueprint
from jmt.model.trees.actions import constituents
from jmt.model.weights import load_network

Actions = Sequence[int]

_BATCH_WORDS = 2000


@torch.inference_mode()
def induced_trees(folder: str | Path, sentences: Sequence[Sequence[str]]) -> list[list[int]]:
    """The actions that give each list of words its sentence vector in a trained model."""
    blueprint = read_blueprint(Path(folder))
    layer = blueprint.vector_layer.name
    if not blueprint.layers[layer].tree:
        raise UserError(f"{folder}: its sentence vectors come from {layer}, which has no tree")
    network = load_network(blueprint, Path(folder))
    rows = [Sentence(list(words)) for words in sentences]
    found = {}
    for batch in cut_batches([row for row in rows if row.words], _BATCH_WORDS):
        _, trees = network.run(network.tensors(blueprint.featurize(batch)), [VECTOR])
        for row, actions in zip(batch, trees[layer].actions.tolist(), strict=True):
            found[tuple(row.words)] = actions[: 2 * len(row.words) - 1]
    return [found.get(tuple(words), []) for words in sentences]


def bracketed(words: Sequence[str], actions: Actions) -> str:
    """As in ``((A man) (is singing))``."""
    shown = list(words)
    for start, end in constituents(actions):
        shown[start], shown[end - 1] = f"({shown[start]}", f"{shown[end - 1]})"
    return " ".join(shown)


def bracket_f1(trees: Iterable[Actions], references: Iterable[Actions]) -> float:
    """Unlabelled, over all brackets but those around whole sentences, which every tree has.

    Binary trees over the same words have equally many brackets, so precision equals recall.
    """
    shared = total = 0
    for tree, reference in zip(trees, references, strict=True):
        own = set(constituents(tree)[:-1])
        shared += len(own.intersection(constituents(reference)))
        total += len(own)
    return shared / total if total else 1.0
