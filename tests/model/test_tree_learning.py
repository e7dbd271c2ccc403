"""What the policy learns, on a toy language whose meaning depends on the brackets.

A sentence is a few phrases, and its score is their sum. ``good`` is 1 and ``bad`` is −1, but a
word counts for nothing after ``skip`` or before ``oops``. Neither plain branching joins every
marker to its word.
"""

import copy
import random

import pytest

from jmt.config.loading import load_config
from jmt.corpus.sentence import Sentence
from jmt.inference.evaluation import evaluate
from jmt.inference.model import Model
from jmt.inference.torch_backend import TorchBackend
from jmt.model.trees.actions import constituents
from jmt.model.trees.composer import Composer
from jmt.training.preparation import own_lessons, prepare
from jmt.training.trainer import Trainer


def toy_sentence(generator):
    """A phrase hangs from its first word, and that from the phrase before."""
    words, heads, score, before = [], [], 0.0, 0
    for _ in range(generator.randint(2, 3)):
        word = generator.choice(["good", "bad"])
        phrase = generator.choice([[word], ["skip", word], [word, "oops"]])
        heads += [before, len(words) + 1][: len(phrase)]
        words, before = words + phrase, len(words) + 1
        score += {("good",): 1, ("bad",): -1}.get(tuple(phrase), 0)
    return Sentence(words, heads=heads, scores={"sum": score})


GENERATOR = random.Random(0)
TRAIN, TEST = ([toy_sentence(GENERATOR) for _ in range(size)] for size in (1200, 100))
CONFIG = {
    "embeddings": {"words": {"type": "words", "width": 8, "initial_range": 1, "word_dropout": 0}},
    "encoder": {"type": "projection", "units": 6, "input_dropout": 0}
    | {"tree": {"order": "supervised", "policy_width": 32}},
    "tasks": {"sum": {"type": "similarity", "train": TRAIN, "dev": TEST, "dropout": 0}},
    "training": {"epochs": 8, "batch_size": 60, "learning_rate": 0.02}
    | {"rounds": 1, "precision": "float32", "averaging": 0},
}


def train(network, lessons, training):
    trainer = Trainer(network, lessons, training)
    for epoch in range(1, training.epochs + 1):
        trainer.train_epoch(epoch)


def error(network):
    model = Model(network.blueprint, TorchBackend(network))
    return evaluate(model, {"sum": TEST})["sum"].scores["mse"]


def joined_markers(network):
    """The share of markers that form a constituent with their word."""
    _, trees = network.eval().run(network.tensors(network.blueprint.featurize(TEST)), ["sum"])
    found = []
    for sentence, actions in zip(TEST, trees["sum"].actions, strict=True):
        for at, word in enumerate(sentence.words):
            if span := {"skip": (at, at + 2), "oops": (at - 1, at + 1)}.get(word):
                found.append(span in constituents(actions))
    return sum(found) / len(found)


def in_order(network, order):
    """A frozen copy in another order, with an untrained policy if that order has one."""
    network = copy.deepcopy(network, {id(network.blueprint): network.blueprint})
    layer = network.requires_grad_(False).tree_layers(["sum"])["sum"]
    layer.settings = layer.settings.model_copy(update={"order": order})
    layer.composer.policy = Composer(layer.width, None, 32 * layer.settings.has_policy).policy
    return network


@pytest.fixture(scope="module")
def taught():
    config = load_config(CONFIG)
    data, network, _ = prepare(config, None)
    lessons = own_lessons(network.blueprint, data)
    train(network, lessons, config.training)
    return network, lessons, config.training


def test_the_policy_learns_to_predict_given_trees(taught):
    assert joined_markers(taught[0]) > 0.95
    assert error(taught[0]) < 0.1


def test_the_reward_alone_teaches_the_order_that_the_cell_needs(taught):
    """The cell is frozen, as one that goes on learning adapts to whatever order it is given."""
    network, lessons, training = taught
    fixed = min(error(in_order(network, order)) for order in ("left_to_right", "right_to_left"))
    latent = in_order(network, "latent")
    assert joined_markers(latent) < 0.6
    train(latent, lessons, training)
    assert joined_markers(latent) > 0.9
    assert error(latent) < 0.1 < 0.3 < fixed
