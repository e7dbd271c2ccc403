"""A model with a Tree-LSTM, from its config to its predictions."""

import pickle
import shutil
from dataclasses import replace

import pytest
import torch

import jmt
from jmt.config.loading import load_config
from jmt.corpus.sentence import Sentence
from jmt.errors import UserError
from jmt.features.folder import GRAPHS, WEIGHTS
from jmt.model.trees.layer import TreeLayer
from jmt.training.preparation import prepare
from jmt.training.run import Run

TRAINING = {"epochs": 2, "batch_size": 50, "rounds": 1, "learning_rate": 0.02}
SMALL = {
    "embeddings": {"words": {"type": "words", "width": 8, "initial_range": 1}},
    "encoder": {"units": 4},
    "training": TRAINING | {"precision": "float32"},
}
MOODS = [
    Sentence(["a", "fine", "day"], heads=[3, 3, 0], labels={"mood": "up"}),
    Sentence(["rain"], heads=[0], labels={"mood": "down"}),
]


def moods(examples=MOODS, **tree):
    task = {"type": "classification", "train": examples, "dev": MOODS, "encoder": {"tree": tree}}
    return SMALL | {"tasks": {"mood": task}}


@pytest.fixture(scope="module")
def config(files, model_folder):
    """Two trees in the default ladder, between taggers. One head aligns words, and one does not."""
    taught = {"order": "semi_supervised", "parser": str(model_folder), "parsed_epochs": 1}
    tasks = {
        "upos": {"type": "tagging"},
        "relatedness": {"type": "similarity", "alignment": None, "encoder": {"tree": taught}},
        "entailment": {"type": "classification", "alignment": 4}
        | {"encoder": {"tree": {"order": "latent", "tracking": 3}}},
        "pos": {"type": "tagging"},
    }
    return SMALL | {"tasks": {name: task | files[name] for name, task in tasks.items()}}


@pytest.fixture(scope="module")
def folder(config, tmp_path_factory):
    folder = tmp_path_factory.mktemp("trees") / "run"
    jmt.train(config, folder, device="cpu")
    return folder


def test_it_runs_in_torch_and_gives_the_same_alone_as_in_a_batch(folder, data):
    model, pairs = jmt.load(folder), [*data["relatedness"].test, (["One"], ["word", "more"] * 20)]
    copied = pickle.loads(pickle.dumps(model))
    assert not (folder / GRAPHS).exists()
    for pair, together in zip(pairs, model.compare_all(pairs, vectors=True), strict=True):
        (alone,) = copied.compare_all([pair], vectors=True)
        assert (alone.labels, alone.first) == (together.labels, together.first)
        assert alone.scores == pytest.approx(together.scores, abs=1e-5)
        assert alone.first.vector == pytest.approx(together.first.vector, abs=1e-5)


def test_the_ladder_passes_a_tree_by(folder):
    layers = jmt.load(folder).blueprint.layers
    assert layers["entailment"].inputs == layers["pos"].inputs == ["upos", "input"]


def test_a_resumed_run_ends_alike_and_stops_imitating_in_time(
    config, folder, tmp_path, monkeypatch
):
    def first_epoch_only(run, run_epoch=Run.run_epoch):
        if run.history:
            raise KeyboardInterrupt
        run_epoch(run)

    def watched(layer, *arguments, policy_loss=TreeLayer.policy_loss):
        seen.add((layer.epoch, layer.settings.order, layer.imitates))
        return policy_loss(layer, *arguments)

    seen = set()
    monkeypatch.setattr(TreeLayer, "policy_loss", watched)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Run, "run_epoch", first_epoch_only)
        jmt.train(config, tmp_path, device="cpu")
    jmt.train(config, tmp_path, resume=True, device="cpu")
    assert (tmp_path / WEIGHTS).read_bytes() == (folder / WEIGHTS).read_bytes()
    assert {each for each in seen if each[2]} == {(1, "semi_supervised", True)}
    assert (2, "semi_supervised", False) in seen


@pytest.mark.parametrize("precision", [torch.float32, torch.bfloat16])
def test_the_baseline_has_the_same_dropout_and_leaves_all_gradients(precision):
    """Two words have only one tree, so the policy's advantage must be exactly 0."""
    examples = [Sentence([word, "day"], labels={"mood": word}) for word in ("good", "bad")] * 3
    _, network, _ = prepare(load_config(moods(examples, order="latent")), None)
    for parameter in network.parameters():
        torch.nn.init.normal_(parameter)
    layer, advantages = network.tree_layers(["mood"])["mood"], []
    layer.policy_loss = lambda tree, found: advantages.append(found) or tree.log_probability.sum()
    batch = network.tensors(network.blueprint.featurize(examples))
    targets = {"mood": network.tensors(network.blueprint.tasks["mood"].targets(examples))}
    with torch.autocast("cpu", torch.bfloat16, enabled=precision == torch.bfloat16):
        loss = network.losses(batch, targets)["mood"]
    loss.backward()
    assert advantages[0].abs().max() < 1e-4
    assert all(parameter.grad is not None for parameter in network.parameters())


def test_prediction_needs_no_parser_and_the_examples_stay_as_they_were(model_folder, tmp_path):
    parser = shutil.copytree(model_folder, tmp_path / "parser")
    examples = [replace(example, heads=None) for example in MOODS]
    jmt.train(moods(examples, order="supervised", parser=str(parser)), tmp_path / "run")
    shutil.rmtree(parser)
    assert jmt.load(tmp_path / "run")("What a day.")[0].labels["mood"] in ("up", "down")
    assert [example.heads for example in examples] == [None, None]


def test_a_trained_model_can_gain_a_task_with_a_tree(model_folder, tmp_path):
    tasks = moods(order="supervised")["tasks"]
    config = {"start_from": str(model_folder), "tasks": tasks, "training": TRAINING}
    (sentence,) = jmt.train(config, tmp_path)("What a day.")
    assert sentence.labels["mood"] in ("up", "down")
    assert len(sentence.heads) == 4


@pytest.mark.parametrize("heads", [None, [0, 1], [2, 1, 0], [0, 1, 9], [0, -1, 1]])
def test_a_supervised_order_needs_trees(heads):
    config = moods([replace(MOODS[0], heads=heads), MOODS[1]], order="supervised")
    with pytest.raises(UserError, match=r"layers.mood.tree.parser: .* needs a tree for each"):
        prepare(load_config(config), None)


def test_the_parser_must_be_one(folder, tmp_path):
    for parser, cause in ((folder, "no dependency task"), (tmp_path, "not a model folder")):
        with pytest.raises(UserError, match=rf"layers.mood.tree.parser: .*{cause}"):
            prepare(load_config(moods(order="supervised", parser=str(parser))), None)


@pytest.mark.parametrize("layer", ["low", "high"])
def test_a_tagger_cannot_depend_on_a_tree(files, layer):
    layers = {
        "low": {"type": "lstm", "inputs": ["words"], "tree": {"order": "latent"}},
        "high": {"type": "lstm", "inputs": ["low"]} if layer == "high" else None,
    }
    tasks = {"upos": {"type": "tagging", "layer": layer, **files["upos"]}}
    with pytest.raises(UserError, match=r"tasks.upos: it depends on the layer low, whose tree"):
        prepare(load_config(SMALL | {"layers": layers, "tasks": tasks}), None)
