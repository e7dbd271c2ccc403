"""The paper's tables: their runs, their figures against ``jmt evaluate``, and their verdicts."""

import json

import numpy as np
import pytest
import torch
import yaml

import jmt
from jmt.cli.main import app
from jmt.errors import UserError
from jmt.features.folder import read_blueprint
from jmt.features.runs import record_of
from jmt.inference.evaluation import evaluate
from jmt.model.weights import load_network
from jmt.studies.paper.design import ScoreTable, design
from jmt.studies.paper.figures import Figures
from jmt.studies.paper.neighbours import _word_weights
from jmt.studies.paper.runs import Runs
from jmt.studies.paper.tallies import tally_examples
from jmt.training.preparation import build_network


@pytest.fixture(scope="module")
def config_file(paper_config, tmp_path_factory):
    path = tmp_path_factory.mktemp("base") / "base.yaml"
    record = record_of(paper_config("training.epochs=1"))
    path.write_text(yaml.safe_dump(record, sort_keys=False))
    return str(path)


@pytest.fixture(scope="module")
def runs(config_file):
    return Runs(config_file, [], None)


@pytest.fixture(scope="module")
def out(config_file, tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    study(config_file, folder)
    return folder


def study(config_file, folder, *more):
    arguments = ["study", "paper", config_file, "--seeds", "1", "--jobs", "1", "--out", str(folder)]
    app([*arguments, *more], standalone_mode=False)


def table(out, number):
    return json.loads((out / f"table-{number:02}.json").read_text(encoding="utf-8"))


def test_all_fifteen_tables_are_written(out):
    for number in range(1, 16):
        rows = table(out, number)["rows"]
        assert rows and all("ours" in row for row in rows if row["model"] in design().models)
        for name in ("tables.md", "tables.tex"):
            assert f"Table {number}. " in (out / name).read_text(encoding="utf-8")
    verdicts = {
        claim["verdict"] for number in range(1, 16) for claim in table(out, number)["claims"]
    }
    assert {"within noise"} <= verdicts <= {"holds", "within noise", "fails"}


def test_a_run_is_trained_once_for_all_tables_and_commands(out, config_file):
    results = {path: path.stat().st_mtime_ns for path in (out / "runs").glob("*.json")}
    assert len(results) == 27
    before = table(out, 8)["rows"]
    study(config_file, out, "--table", "8")
    assert results == {path: path.stat().st_mtime_ns for path in (out / "runs").glob("*.json")}
    assert table(out, 8)["rows"] == before


def test_the_figures_are_those_of_evaluate(out, runs):
    model = jmt.load(runs.jobs("JMT all", "pos")[0].folder(out))
    scored = evaluate(model, {name: splits.test for name, splits in runs.data.items()})
    rows = [row for row in table(out, 1)["rows"] if row["model"] == "JMT all"]
    assert len(rows) == 6
    for row in rows:
        measure = design().measures[row["measure"]]
        wanted = scored[measure.task].scores[measure.metric]
        assert row["ours"] == pytest.approx(wanted * (1 if measure.metric == "mse" else 100))


def test_unknown_words_are_those_outside_the_training_data(model, data):
    evaluation = evaluate(model, {"pos": data["pos"].dev})["pos"]
    known = {word.lower() for sentence in data["pos"].train for word in sentence.words}
    outcomes = [
        gold.tags["pos"][place] == found.tags["pos"][place]
        for gold, found in zip(evaluation.gold, evaluation.predicted, strict=True)
        for place, word in enumerate(gold.words)
        if word.lower() not in known
    ]
    totals = np.sum(tally_examples(evaluation, known)["unknown_accuracy"], axis=0)
    assert outcomes and totals.tolist() == [sum(outcomes), len(outcomes)]


def network_of(runs, model, task):
    config = type(runs.base)(**runs.jobs(model, task)[0].arguments["settings"])
    return build_network(config, {name: runs.data[name] for name in config.tasks})


def size(network):
    return sum(parameter.numel() for parameter in network.parameters())


def test_one_layer_for_all_has_as_many_parameters_as_a_layer_each(runs):
    shared, apart = (network_of(runs, name, "pos") for name in ("ABC on layer 3", "ABC, neither"))
    assert size(shared) == size(apart)
    assert [shared.blueprint.topology.depth(task) for task in shared.blueprint.tasks] == [3, 3, 3]


@pytest.mark.parametrize("task", ["pos", "chunk", "dependency", "relatedness", "entailment"])
def test_a_deeper_single_model_is_as_deep_as_its_task_in_the_ladder(runs, task):
    deeper, joint = (
        network_of(runs, name, task).blueprint for name in ("Single, deeper", "JMT all")
    )
    assert list(deeper.tasks) == [task]
    assert deeper.topology.depth(task) == joint.topology.depth(task)


def test_neighbours_use_the_weights_that_read_the_words(out, runs):
    """With zero state and nothing from below, they give the candidate's input."""
    folder = runs.jobs("JMT all", "pos")[0].folder(out)
    network, seen = load_network(read_blueprint(folder), folder).eval(), []
    layer, words = getattr(network, "layers/chunk"), torch.randn(1, 1, 10)
    layer.stack[0].register_forward_pre_hook(lambda _, inputs: seen.append(inputs[0]))
    layer(
        [torch.zeros(1, 1, 10), *words.split([6, 4], -1), torch.zeros(1, 1, 3)], torch.tensor([1])
    )
    wanted = seen[0][0, 0] @ layer.stack[0].rnn.weight_ih_l0[10:15].T
    assert torch.allclose(words[0, 0] @ _word_weights(network, "chunk", 10).T, wanted, atol=1e-6)


@pytest.mark.parametrize(
    ("measure", "better", "worse", "verdict"),
    [
        ("POS", [0.9], [0.8], "holds"),
        ("POS", [0.8], [0.9], "fails"),
        ("POS", [0.81], [0.8], "within noise"),
        ("POS", [0.9], [0.6, 0.8, 1.0], "within noise"),
        ("MSE", [0.2], [0.4], "holds"),
    ],
)
def test_verdicts(measure, better, worse, verdict):
    generator, own = np.random.default_rng(0), design().measures[measure]

    def results(chances):
        draws = [generator.random(1000) < chance for chance in chances]
        return [{"dev": {own.task: {own.metric: [(x, 1) for x in row]}}} for row in draws]

    claim = {"text": "It helps", "better": "a", "worse": "b"}
    published = {"a": [None], "b": [None]}
    made = ScoreTable(
        title="", split="dev", measures=[measure], published=published, claims=[claim]
    )
    figures = Figures(made, {("a", own.task): results(better), ("b", own.task): results(worse)})
    assert [each["verdict"] for each in figures.verdicts([])] == [verdict]


def test_a_config_of_another_shape_is_refused(tiny_config):
    with pytest.raises(UserError, match="the tables need exactly pos, chunk"):
        Runs(tiny_config, [], None)
    with pytest.raises(UserError, match="extends: paper"):
        Runs(tiny_config, ["tasks.upos=null"], None)


def test_the_quick_form_needs_no_corpora(tmp_path, monkeypatch):
    monkeypatch.setenv("JMT_DATA", str(tmp_path / "none"))
    app(
        ["study", "paper", "--quick", "--table", "13", "--jobs", "1", "--out", str(tmp_path)],
        standalone_mode=False,
    )
    assert len(table(tmp_path, 13)["rows"]) == 4
