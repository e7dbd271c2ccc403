import json

import numpy as np
import pytest
import torch
from safetensors.torch import load_file, save_file

import jmt
from jmt.cli.evaluate import evaluate
from jmt.config.loading import load_config
from jmt.errors import UserError
from jmt.inference.torch_backend import TorchBackend
from jmt.training.growth import inherit, read_start
from jmt.training.preparation import prepare

TEXTS = ["Dogs bark", "The cats sleep", "Zebras graze here", "Feed Ann"]


def tagger(name, *rows):
    examples = [{"words": words.split(), "tags": {name: tags.split()}} for words, tags in rows]
    return {name: {"type": "tagging", "train": examples, "dev": examples}}


NER = tagger("ner", ("Feed Ann", "O B-PER"), ("Zebras sleep", "O O"), ("The cats bark", "O O O"))
MORE_POS = tagger("pos", ("Zebras graze here", "N V ADV"), ("Feed Ann", "V PROPN"))


@pytest.fixture(scope="module")
def start(quick_config, train, tmp_path_factory):
    return train(quick_config(epochs=8, patience=None), tmp_path_factory.mktemp("start"))


@pytest.fixture
def growth(quick_config, start):
    def growth(tasks, start=start, **training):
        kept = {key: quick_config(**training)[key] for key in ("training", "export")}
        return kept | {"start_from": str(start), "tasks": tasks}

    return growth


def untrained(values):
    config = load_config(values)
    start = read_start(config)
    network = prepare(inherit(config, start), start).network
    return jmt.Model(network.blueprint, TorchBackend(network))


def predictions(model, tasks):
    return list(model.annotate(TEXTS, tasks))


def test_a_task_on_top_leaves_the_old_predictions_exactly_as_they_were(growth, start):
    grown, old = untrained(growth(NER)), jmt.load(start)
    assert grown.tasks == ["pos", "chunk", "ner"]
    layer = grown.blueprint.layers["ner"]
    assert (layer.inputs, layer.labels, layer.units) == (
        ["chunk", "ner_input"],
        ["pos", "chunk"],
        4,
    )
    assert "zebras" in grown.blueprint.lexicons["words"].counts
    for now, then in zip(predictions(grown, old.tasks), predictions(old, old.tasks), strict=True):
        assert now.tags == then.tags
        for task in old.tasks:
            np.testing.assert_allclose(now.confidences[task], then.confidences[task], atol=1e-6)


def test_new_labels_do_not_win_before_they_are_learned(growth, start, train, tmp_path):
    shifted = train(growth({"pos": {"passes": 0}} | NER, epochs=1), tmp_path)
    weights = load_file(shifted / "weights.safetensors")
    weights["heads/pos.classifier.output.bias"] -= 20  # No softmax notices this.
    save_file(weights, shifted / "weights.safetensors")
    grown, old = untrained(growth(MORE_POS, shifted)), jmt.load(shifted)
    assert grown.blueprint.tasks["pos"].labels == ["A", "D", "N", "V", "ADV", "PROPN"]
    now, then = ([each.tags for each in predictions(model, "pos")] for model in (grown, old))
    assert now == then


@pytest.mark.parametrize("with_chunk", [False, True])
def test_an_old_task_learns_new_labels_and_words(growth, train, tmp_path, with_chunk):
    tasks = MORE_POS | (tagger("chunk", ("Ann", "B-NAME")) if with_chunk else {})
    model = jmt.load(train(growth(tasks, epochs=25, patience=None, start_delta=1), tmp_path))
    tags = [each.tags["pos"] for each in predictions(model, "pos")[2:]]
    assert tags == [["N", "V", "ADV"], ["V", "PROPN"]]
    assert ("Ze" in model.blueprint.lexicons["ngrams"].counts) == with_chunk


def test_a_larger_start_delta_means_less_drift(growth, start, train, tmp_path):
    before, drifts = load_file(start / "weights.safetensors"), []
    for delta in (0, 4, 20):
        values = growth(NER, epochs=1, start_delta=delta, decay=0, averaging=0, batch_size=1)
        values["tasks"] = {"ner": NER["ner"] | {"passes": 8}}
        after = load_file(train(values, tmp_path / str(delta)) / "weights.safetensors")
        moves = [(after[name][: len(old)] - old).flatten() for name, old in before.items()]
        drifts.append(torch.cat(moves).norm())
    assert drifts[0] > 1.5 * drifts[1] > 1.5**2 * drifts[2] > 0


def test_resuming_is_exact(growth, train, interrupt, outcome, tmp_path):
    values = growth(MORE_POS | NER)
    resumed = train(values, interrupt(values, tmp_path / "broken"), resume=True)
    assert outcome(resumed) == outcome(train(values, tmp_path / "whole"))


def test_a_grown_model_grows_again_and_all_its_tasks_are_scored(
    growth, model_folder, files, train, tmp_path, capsys
):
    def scores(folder):
        evaluate(str(folder), as_json=True)
        return json.loads(capsys.readouterr().out)

    few = {"passes": 0.1, "batch_size": 5}
    first = {"again": {"type": "tagging"} | files["chunk"] | few}
    train(growth(first, model_folder, epochs=1, learning_rate=1e-7), tmp_path / "first")
    second = {"judge": {"type": "classification"} | files["entailment"] | few, "again": few}
    values = growth(second, tmp_path / "first", epochs=1, learning_rate=1e-7)
    jmt.train(values, tmp_path / "second", device="cpu")
    summary = json.loads((tmp_path / "second" / "summary.json").read_text())
    assert list(summary["dev"]) == ["again", "judge"]
    old, new = scores(tmp_path / "first"), scores(tmp_path / "second")
    assert list(new) == [*jmt.load(model_folder).tasks, "again", "judge"]
    for task in list(old)[:-1]:
        assert new[task] == pytest.approx(old[task], abs=1e-3)


MOOD = {"type": "classification", "train": [{"text": "Hi", "labels": {"pos": "glad"}}]}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"start_from": "/absent/model"}, r"start_from: .*not a model folder"),
        ({"embeddings": {"words": {"type": "words"}}}, r"embeddings\.words: .*fixed"),
        ({"layers": {"pos": {"inputs": ["words"]}}}, r"layers\.pos: .*fixed"),
        ({"tasks": {"pos": MOOD}}, r"tasks\.pos\.type: .*'tagging'"),
        ({"tasks": {"pos": MORE_POS["pos"] | {"hidden": [3]}}}, r"tasks\.pos\.hidden: "),
        ({"tasks": tagger("pos", ("Ann", "B-PER"))}, r"tasks\.pos: .*spans"),
        ({"tasks": {"pos": {"passes": 0}}}, r"tasks: .*nothing to train"),
        ({"tasks": {"ner": NER["ner"] | {"passes": 0}}}, r"tasks\.ner\.passes: "),
        ({"tasks": {"ner": NER["ner"] | {"encoder": {"units": 9}}}}, r"layers\.ner: "),
        (
            {"tasks": {"ner": NER["ner"] | {"layer": "top"}} | tagger("more", ("a", "X"))},
            r"tasks\.ner\.layer: ",
        ),
        ({"training": {"select": "pos"}}, r"training\.select: "),
    ],
)
def test_a_mistake_names_its_key(growth, changes, message):
    with pytest.raises(UserError, match=f"^{message}"):
        untrained(growth(NER) | changes)


def test_a_new_task_reads_the_embeddings_that_are_added_with_it(growth, start):
    grown = untrained(growth(NER) | {"embeddings": {"spelling": {"type": "ngrams", "width": 4}}})
    old_inputs = jmt.load(start).blueprint.layers["input"].inputs
    assert grown.blueprint.layers["input"].inputs == old_inputs
    assert grown.blueprint.layers["ner_input"].inputs == [*old_inputs, "spelling"]
