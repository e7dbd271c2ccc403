import math

import numpy as np
import pytest
import torch
from torch import nn

from jmt.config.loading import load_config
from jmt.corpus.sentence import Pair, Sentence
from jmt.features.blueprint import VECTOR
from jmt.features.topology import Part
from jmt.model.dropout import Dropout

TASKS = ["pos", "chunk", "dependency", "relatedness", "entailment"]
PAIR = Pair(Sentence(["A", "man", "is", "zorbing"]), Sentence(["Nobody", "moves"]))


@pytest.fixture(scope="module")
def paper(paper_config, build):
    return build(paper_config(shrunk=False))


def run(network, examples, request):
    return network(network.tensors(network.blueprint.featurize(examples)), request)


def loss_of(network, task, examples):
    targets = network.tensors(network.blueprint.tasks[task].targets(examples))
    batch = network.tensors(network.blueprint.featurize(examples))
    return network.losses(batch, {task: targets})[task]


def inside(network, kind, name, module_type):
    modules = network.module(Part(kind, name)).modules()
    return [module for module in modules if isinstance(module, module_type)]


def test_the_layers_have_the_papers_widths(paper):
    for task, width in zip(TASKS, [200, 500, 500, 500, 500], strict=True):
        lstms = inside(paper, "layers", task, nn.LSTM)
        assert {(lstm.input_size, lstm.hidden_size) for lstm in lstms} == {(width, 100)}


def test_the_heads_have_the_papers_widths(paper):
    widths = {
        task: [linear.in_features for linear in inside(paper, "heads", task, nn.Linear)]
        for task in TASKS
    }
    assert widths == {
        "pos": [200, 200],
        "chunk": [200, 200],
        "dependency": [200, 400, 400],
        "relatedness": [400, 200],
        "entailment": [500, 200, 200, 200],
    }


@pytest.mark.parametrize(
    ("task", "inputs", "classifier"),
    [
        ("pos", 0.4, 0.2),
        ("chunk", 0.4, 0.2),
        ("dependency", 0.4, 0.2),
        ("relatedness", 0.4, 0.4),
        ("entailment", 0.2, 0.2),
    ],
)
def test_dropout_has_the_papers_rates(paper_config, build, task, inputs, classifier):
    network, rates = build(paper_config()), set()
    for dropout in inside(network, "layers", task, Dropout):
        dropout.register_forward_pre_hook(
            lambda module, states: rates.add((states[0].shape[-1], module.probability))
        )
    run(network, [PAIR], [task])
    words, ngrams, labels, below = 6, 4, 3, 10  # Each input is known by its width.
    upper = set() if task == "pos" else {(labels, inputs), (below, 0.2)}
    assert rates == {(words, inputs), (ngrams, inputs), *upper}
    assert {module.probability for module in inside(network, "heads", task, Dropout)} == {
        classifier
    }


def test_the_papers_initialisation(paper):
    def fills(values, bound):
        return 0.9 * bound < values.detach().abs().max() <= bound * 1.0001

    for task in TASKS:
        for lstm in inside(paper, "layers", task, nn.LSTM):
            bound = math.sqrt(6 / (100 + lstm.input_size + 100))
            for input_weights, state_weights, *biases in lstm.all_weights:
                assert fills(input_weights, bound) and fills(state_weights, bound)
                assert sum(biases).tolist() == [0] * 100 + [1] * 100 + [0] * 200
        for name, parameter in paper.head(task).named_parameters():
            if "hidden" in name and parameter.dim() == 2:
                width = 400 if task == "dependency" else 200
                assert fills(parameter, math.sqrt(6 / (width + parameter.shape[1])))
            else:
                assert not parameter.any(), name
    for task in ("pos", "chunk", "relatedness"):
        (table,) = paper.parameters_of([Part("labels", task)])
        assert fills(table, math.sqrt(6 / (100 + len(paper.blueprint.tasks[task].labels))))
    for name in ("words", "characters"):
        assert fills(*paper.parameters_of([Part("embeddings", name)]), 0.5)


def test_the_first_losses_are_those_of_uniform_guesses(paper, data):
    labels = {name: len(task.labels) for name, task in paper.blueprint.tasks.items()}
    batches = {name: data[name].train[:4] for name in TASKS}
    lengths = {name: [len(sentence.words) for sentence in batches[name]] for name in TASKS[:3]}
    shares = [pair.scores["relatedness"] % 1 for pair in batches["relatedness"]]
    entropy = -sum(p * math.log(p) for share in shares for p in (share, 1 - share) if p)
    expected = {
        "pos": sum(lengths["pos"]) * math.log(labels["pos"]),
        "chunk": sum(lengths["chunk"]) * math.log(labels["chunk"]),
        "dependency": sum(n * math.log(n * labels["dependency"]) for n in lengths["dependency"]),
        "relatedness": 4 * math.log(5) - entropy,
        "entailment": 4 * math.log(3),
    }
    losses = {name: loss_of(paper, name, batches[name]).item() for name in TASKS}
    assert losses == pytest.approx(expected, rel=1e-5)


@pytest.mark.parametrize(
    ("task", "heads", "labels"),
    [
        ("pos", "pos", ""),
        ("chunk", "pos chunk", "pos"),
        ("dependency", "pos chunk dependency", "pos chunk"),
        ("relatedness", "pos chunk relatedness", "pos chunk"),
        ("entailment", "pos chunk relatedness entailment", "pos chunk relatedness"),
    ],
)
def test_gradients_reach_exactly_the_parts_below(paper_config, build, data, task, heads, labels):
    network = build(paper_config(), stirred=True)
    loss_of(network, task, data[task].train[:4]).backward()
    parts = {"embeddings/words", "embeddings/characters"}
    parts |= {f"layers/{name}" for name in TASKS[: TASKS.index(task) + 1]}
    parts |= {f"heads/{name}" for name in heads.split()}
    parts |= {f"labels/{name}" for name in labels.split()}
    for name, parameter in network.named_parameters():
        is_reached = parameter.grad is not None and bool(parameter.grad.to_dense().any())
        assert is_reached == (name.partition(".")[0] in parts), name


@pytest.mark.parametrize(
    ("tasks", "depth"), [(["pos"], 1), (["chunk"], 2), (TASKS[:3], 3), (TASKS, 5)]
)
def test_only_the_layers_below_run_and_each_once(paper_config, build, tasks, depth):
    network, ran = build(paper_config()), []
    for name in TASKS:
        layer = network.module(Part("layers", name))
        layer.register_forward_hook(lambda *_, name=name: ran.append(name))
    assert list(run(network, [PAIR], tasks)) == tasks
    assert ran == TASKS[:depth]


def test_a_layer_reads_the_sum_of_weighted_label_embeddings(paper_config, build):
    network, seen = build(paper_config(), stirred=True), []
    layer = network.module(Part("layers", "dependency"))
    layer.register_forward_pre_hook(lambda _, arguments: seen.append(arguments[0][-1]))
    outputs = run(network, [PAIR], TASKS[:3])
    expected = sum(
        outputs[name]["scores"].softmax(-1) @ network.parameters_of([Part("labels", name)])[0].T
        for name in ("pos", "chunk")
    )
    torch.testing.assert_close(seen[0], expected)


@pytest.mark.parametrize(
    "override",
    ["encoder.type=lstm", "encoder.depth=2", "encoder.type=projection", "tasks.chunk.decoder=crf"],
)
@pytest.mark.parametrize("recipe", ["paper", "default"])
def test_padding_and_company_change_no_score(paper_config, tiny_config, build, recipe, override):
    config = paper_config(override) if recipe == "paper" else load_config(tiny_config, [override])
    network, request = build(config, stirred=True), [*config.tasks, VECTOR]
    company = Pair(Sentence(["Yes"]), Sentence(["A", "man", "who", "never", "moves", "at", "all"]))
    with torch.no_grad():
        together = run(network, [company, PAIR], request)
        for name, alone in run(network, [PAIR], TASKS[3:]).items():
            np.testing.assert_allclose(together[name]["scores"][1:], alone["scores"], atol=1e-4)
        for row, sentence in enumerate(PAIR.sentences, 2):
            for name, outputs in run(network, [sentence], [*TASKS[:3], VECTOR]).items():
                key = "vectors" if name == VECTOR else "scores"
                unpadded = together[name][key][row][tuple(map(slice, outputs[key][0].shape))]
                np.testing.assert_allclose(unpadded, outputs[key][0], atol=1e-4)


def test_a_batchs_loss_is_the_sum_of_its_examples(tiny_config, build, data):
    network = build(load_config(tiny_config, ["tasks.chunk.decoder=crf"]), stirred=True)
    for task, splits in data.items():
        losses = [loss_of(network, task, [example]).item() for example in splits.train[:3]]
        assert loss_of(network, task, splits.train[:3]).item() == pytest.approx(sum(losses), 1e-4)
