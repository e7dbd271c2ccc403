"""Graphs of every shape, with random weights: in torch, in float32 ONNX and in int8."""

import random
from dataclasses import replace

import numpy as np
import pytest
import torch
import yaml
from torch import nn

from jmt.config.loading import load_config
from jmt.corpus.sentence import Sentence
from jmt.errors import UserError
from jmt.features.folder import WEIGHTS, read_blueprint, write_blueprint
from jmt.features.topology import Part
from jmt.inference.onnx_backend import OnnxBackend
from jmt.inference.torch_backend import TorchBackend
from jmt.model.export import export_model
from jmt.model.weights import save_weights
from jmt.tasks.data import Splits
from jmt.training.preparation import build_network

TYPES = {"upos": "tagging", "predicates": "tagging", "dependency": "dependency", "roles": "dual"}
CHARACTERS = "{type: characters, width: 4, units: 3}"
GRAPHS = {
    "shared": """
        embeddings: {words: {type: words, width: 6}, spelling: CHARACTERS}
        layers:
          shared: {inputs: [words, spelling], type: gru, highway: true}
          own: {inputs: [shared], depth: 2, highway: true}
        tasks:
          upos: {layer: shared}
          predicates: {layer: shared, decoder: crf}
          roles: {layer: own, distance_width: 0}""",
    "apart": """
        embeddings: {first: CHARACTERS, sécond-2: CHARACTERS, words: {type: vectors, file: FILE}}
        layers:
          upos: {inputs: [first], type: gru, depth: 2}
          predicates: {inputs: [sécond-2, words], type: projection}
        tasks: {upos: {}, predicates: {}}""",
    "fed": """
        embeddings:
          words: {type: words, width: 6}
          tag: {type: feature, width: 3}
          place: {type: position, width: 3, reach: 4}
          gap: {type: distance, width: 3, reach: 2}
          mark: {type: predicate, width: 3}
        layers:
          upos: {inputs: [words], labels: [predicates]}
          predicates: {inputs: [words, place]}
          roles: {inputs: [tag, gap, mark], labels: [upos, predicates], type: gru}
        tasks: {upos: {}, predicates: {}, roles: {decoder: crf}}""",
    "wordless": """
        embeddings: {tag: {type: feature, width: 3}, place: {type: position, width: 3}}
        encoder: {type: residual}
        tasks: {dependency: {arc_width: 4}}""",
}


@pytest.fixture(scope="module")
def network_of(toy, tmp_path_factory):
    folder = tmp_path_factory.mktemp("graphs")
    (folder / "words.vec").write_text("dogs 1 2 3\nsee 0 1 -1\ncats 2 0 1\n")

    def network_of(name, *overrides):
        text = GRAPHS[name].replace("CHARACTERS", CHARACTERS)
        values = yaml.safe_load(text.replace("FILE", str(folder / "words.vec")))
        values["encoder"] = {"type": "lstm", "units": 5} | values.get("encoder", {})
        for task, keys in values["tasks"].items():
            keys |= {"type": TYPES[task], "hidden": [6]}
        config = load_config(values, overrides)
        network = build_network(config, dict.fromkeys(config.tasks, Splits(toy, toy, [])))
        for parameter in network.parameters():
            nn.init.normal_(parameter, std=0.4)
        return network.eval()

    return network_of


def sentences_of(lengths):
    generator = random.Random(0)
    words = ["dogs", "see", "a", "", "日本", "owlsmicecatshelp" * 3]
    return [
        Sentence(
            generator.choices(words, k=length),
            heads=[generator.randint(0, length) for _ in range(length)],
            features={"tag": generator.choices(["NOUN", "VERB", "new"], k=length)},
        )
        for length in lengths
    ]


@pytest.fixture(scope="module", params=GRAPHS)
def backends(request, network_of, tmp_path_factory):
    network = network_of(request.param)
    backends = {"torch": TorchBackend(network)}
    for precision, calibration in (("float32", None), ("int8", [sentences_of([4, 9, 30] * 20)])):
        folder = tmp_path_factory.mktemp(precision)
        write_blueprint(network.blueprint, folder)
        save_weights(network, folder / WEIGHTS)
        export_model(network, folder, calibration)
        blueprint = read_blueprint(folder)
        backends[precision] = OnnxBackend(blueprint, folder, 1)
    return blueprint, backends


def probabilities(blueprint, backend, sentences, task):
    scores = backend.score(blueprint.featurize(sentences), [task])[task]["scores"]
    lengths = [len(sentence.words) for sentence in sentences]
    return [
        np.exp(row[:length, : length + 1 if task == "dependency" else None])
        for row, length in zip(scores, lengths, strict=True)
    ]


@pytest.mark.parametrize(("precision", "tolerance"), [("float32", 1e-5), ("int8", 0.04)])
def test_onnx_agrees_with_torch_at_any_shape(backends, precision, tolerance):
    blueprint, backends = backends
    for lengths in ([1], [2, 1, 5], [7, 60, 1]):
        for task in blueprint.tasks:
            expected, found = (
                probabilities(blueprint, backends[name], sentences_of(lengths), task)
                for name in ("torch", precision)
            )
            for sides in zip(found, expected, strict=True):
                np.testing.assert_allclose(*sides, atol=tolerance)


@pytest.mark.parametrize("name", ["torch", "float32", "int8"])
def test_neither_padding_nor_company_changes_a_score(backends, name):
    blueprint, backends = backends
    sentences = sentences_of([1, 3, 25, 2])
    for task in blueprint.tasks:
        together = probabilities(blueprint, backends[name], sentences, task)
        for sentence, expected in zip(sentences, together, strict=True):
            (alone,) = probabilities(blueprint, backends[name], [sentence], task)
            np.testing.assert_allclose(alone, expected, atol=1e-5)


@pytest.mark.parametrize(
    ("graph", "task", "expected"),
    [
        ("shared", "upos", "embeddings/words embeddings/spelling layers/shared"),
        ("shared", "roles", "embeddings/words embeddings/spelling layers/shared layers/own"),
        ("apart", "upos", "embeddings/first layers/upos"),
        ("apart", "predicates", "embeddings/sécond-2 layers/predicates"),
        (
            "fed",
            "upos",
            "embeddings/words embeddings/place layers/upos "
            "layers/predicates heads/predicates labels/predicates",
        ),
    ],
)
def test_a_loss_reaches_exactly_the_parts_below(network_of, toy, graph, task, expected):
    network = network_of(graph).train()
    examples = network.blueprint.tasks[task].instances(toy[:4])
    targets = {task: network.tensors(network.blueprint.tasks[task].targets(examples))}
    network.losses(network.tensors(network.blueprint.featurize(examples)), targets)[task].backward()
    named = network.named_parameters()
    reached = {name.split(".")[0] for name, parameter in named if parameter.grad is not None}
    assert reached == {*expected.split(), f"heads/{task}"}


@pytest.mark.parametrize("change", [{"features": {"tag": ["VERB"] * 3}}, {"heads": [3, 3, 3]}])
def test_what_is_given_changes_only_the_task_that_reads_it(network_of, change):
    network = network_of("fed")
    given = Sentence(["dogs", "see", "cats"], heads=[2, 2, 2], features={"tag": ["NOUN"] * 3})
    batch = network.blueprint.featurize([given, replace(given, **change)])
    outputs = network(network.tensors(batch), ["upos", "roles"])
    torch.testing.assert_close(*outputs["upos"]["scores"])
    assert not torch.allclose(*outputs["roles"]["scores"], atol=1e-4)


def test_a_words_vector_is_the_last_states_over_its_own_characters(network_of):
    network, part = network_of("shared"), Part("embeddings", "spelling")
    words = ["a", "dogs", "owlsmice", "dogs"]
    (found,) = network.embed(part, network.tensors(network.blueprint.featurize([Sentence(words)])))
    module, lexicon = network.module(part), network.blueprint.lexicons["spelling"]
    for word, vector in zip(words, found, strict=True):
        rows = [1 + list(lexicon.counts).index(character) for character in word]
        _, (last, _) = module.reader.rnn(module.table[rows])
        torch.testing.assert_close(vector, last.flatten())


def test_a_deep_highway_layer_sets_its_inputs_beside_its_top_states(network_of):
    layer = network_of("shared").module(Part("layers", "own"))
    inputs = torch.randn(7, 2 * 5 + 6 + 2 * 3)
    lower, upper = (each.rnn for each in layer.stack)
    expected = torch.cat([upper(lower(inputs)[0])[0], inputs], dim=-1)
    torch.testing.assert_close(layer([inputs[None]], torch.tensor([7]))[0], expected)


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ("layers.predicates.labels=[upos]", r"^(layers|tasks)\.\w+: .*cycle.*tasks\.upos"),
        (
            "embeddings.tag.task=upos layers.predicates.inputs=[tag,place]",
            r"^\w+\.\w+: .*cycle.*embeddings\.tag",
        ),
        ("embeddings.tag.task=pos", "^embeddings.tag.task: .*'pos'.*'upos'"),
        ("embeddings.tag.task=roles", "^embeddings.tag.task: .*'roles'"),
        ("tasks.roles.heads_from=roles", "^tasks.roles.heads_from: .*'roles'"),
        ("tasks.roles.heads_from=predicate", "^tasks.roles.heads_from: .*'predicates'"),
        ("tasks.roles.heads_from=upos", "^tasks.roles.heads_from: upos has no label O"),
        ("tasks.roles.features.tags=2", "^tasks.roles.features: .*'tags'"),
        ("tasks.roles.predicate_column=0", "^tasks.roles.predicate_column: "),
        ("layers.upos.labels=[roles]", "^layers.upos.labels: .*'roles'"),
        ("layers.upos.inputs=[words,gap]", "^embeddings.gap: .*only a dual task"),
        ("layers.upos.inputs=[roles] layers.roles.labels=[]", "^embeddings.(gap|mark): .*upos"),
        ("layers.roles.inputs=[tag,gap]", "^embeddings.mark: no task depends"),
        ("layers.upos.type=rnn", "^layers.upos.type: "),
        ("layers.upos.depth=0", "^layers.upos.depth: "),
        ("layers.upos.type=projection layers.upos.highway=true", "^layers.upos.highway: "),
        ("embeddings.gap.reach=0", "^embeddings.gap.reach: "),
        ("embeddings.gap.type=distant", "^embeddings.gap"),
    ],
)
def test_a_wrong_graph_names_its_key(network_of, overrides, message):
    with pytest.raises(UserError, match=message):
        network_of("fed", *overrides.split())
