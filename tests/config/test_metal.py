"""What Metal's keys become, and how its mistakes are named."""

import pytest
from pyhocon import config_parser
from pyparsing import ParserElement

from jmt.config.layers import Encoder
from jmt.config.loading import load_config
from jmt.config.training import Training
from jmt.errors import UserError
from jmt.tasks.registry import task_settings

BASE = """\
mtl {
\tnumberOfTasks = 2 // 3
  //maxEpochs = 7
  layers {
    initial {}
    intermediate1 { rnnStateSize = 4 }
  }
  task1 {
    name = "a"
    train = "a.txt"
    layers { final { inference = viterbi } }
  }
  task2 {
    name = b  // a bare word
    train = "a.txt"
    layers { final {} }
  }
}"""
DUAL = ("task1.type = dual", "task2.type = srl")


@pytest.fixture
def load(write):
    """Load the base config with some keys under ``mtl`` added or changed."""
    write("a.txt", "")

    def load(*changes, overrides=()):
        text = "\n".join([BASE, *(f"mtl.{change}" for change in changes)])
        return load_config(write("mtl.conf", text), overrides)

    return load


def inputs(config):
    return {name: layer["inputs"] for name, layer in config.layers.items()}


def heads(config):
    return [task["layer"] for task in config.tasks.values()]


def test_the_defaults_are_metals_but_for_batches_rate_and_dropout(load, caplog):
    config = load()
    assert config.name == "mtl"
    assert config.training == Training(
        schedule="shards", rounds=10, epochs=100, patience=5, delta=0, head_delta=0
    )
    words, characters = config.embeddings.values()
    assert (words.width, words.lowercase) == (128, False)
    assert (characters.width, characters.units) == (32, 16)
    layer = config.layers["intermediate1"]
    assert layer.pop("inputs") == ["words", "characters"]
    assert Encoder(**layer) == Encoder(type="lstm", units=4)
    first, second = (task_settings(*task) for task in config.tasks.items())
    assert (first.decoder, second.decoder, first.format) == ("crf", "greedy", "metal")
    assert "dropout" not in first.model_fields_set
    assert not caplog.messages


def test_what_is_set_is_honoured(load):
    config = load(
        "trainer = sgd",
        "learningRate = 1e-2",
        'batchSize = "64"',
        "task2.weight = 2",
        "task2.layers.final.dropoutProb = 0",
        "layers.initial.dropoutProb = 0.4",
        "layers.intermediate1 { type = gru, numLayers = 2, useHighwayConnections = true }",
        "layers.intermediate1.dropoutProb = 0.1",
    )
    training = config.training
    assert (training.optimizer, training.learning_rate, training.decay) == ("sgd", 0.01, 0)
    assert training.batch_size == 64 < training.batch_words / 100
    assert (config.tasks["b"]["weight"], config.tasks["b"]["dropout"]) == (2, 0)
    layer = config.layers["intermediate1"]
    assert (layer["type"], layer["depth"], layer["highway"]) == ("gru", 2, True)
    assert (layer["input_dropout"], layer["vertical_dropout"]) == (0.4, 0.1)


def test_a_task_may_have_intermediate_layers_of_its_own(load):
    config = load("task2.layers.intermediate1.rnnStateSize = 3")
    assert heads(config) == ["intermediate1", "b-intermediate1"]
    assert inputs(config)["b-intermediate1"] == ["intermediate1"]


def test_a_task_with_its_own_initial_layer_shares_nothing(load):
    config = load("task2.layers.initial.neTagEmbeddingSize = 3")
    assert heads(config) == ["intermediate1", "b-projection"]
    assert inputs(config)["b-projection"] == ["b-words", "b-characters", "b-entity"]
    assert [task["features"] for task in config.tasks.values()] == [{}, {"b-entity": 3}]


@pytest.mark.parametrize("shared", [(), ("layers = null",)])
def test_shared_layers_that_no_task_reads_are_left_out(load, caplog, shared):
    config = load("task1.layers.initial {}", "task2.layers.initial {}", *shared)
    assert list(config.layers) == ["a-projection", "b-projection"]
    assert "words" not in config.embeddings
    assert shared or "mtl.layers has no effect" in caplog.text


@pytest.mark.parametrize("word", ["distance", "position"])
def test_distances_have_two_spellings(load, word):
    config = load(*DUAL, f"layers.initial {{ {word}EmbeddingSize = 6, {word}WindowSize = 9 }}")
    assert list(config.embeddings) == ["words", "characters", "distance"]
    assert (config.embeddings["distance"].width, config.embeddings["distance"].reach) == (6, 9)
    assert [(task["type"], task["distance_width"]) for task in config.tasks.values()] == [
        ("dual", 0)
    ] * 2


@pytest.mark.parametrize(
    ("first", "second", "names"),
    [
        ("En POS tagging", "SRL: args (v2.1)", ["en_pos_tagging", "srl_args_v2_1"]),
        ("NER", "ner!", ["ner", "ner_task2"]),
        ("task2", "???", ["task2", "task2_task2"]),
        ("हिन्दी x²", "../" + "y" * 300, ["हिन्दी_x2", "y" * 48]),
    ],
)
def test_free_text_becomes_distinct_names(load, first, second, names):
    assert list(load(f'task1.name = "{first}"', f'task2.name = "{second}"').tasks) == names


def test_data_is_in_the_working_directory_or_else_beside_the_config(write, tmp_path, caplog):
    files = [write(name, "") for name in ("a.txt", "own/dev.txt", "own/a.txt")]
    path = write("own/mtl.conf", BASE + '\nmtl.task1 { dev = "dev.txt", test = "none.txt" }')
    task = load_config(path).tasks["a"]
    expected = [*files[:2], tmp_path / "none.txt"]
    assert [task["train"], task["dev"], task["test"]] == list(map(str, expected))
    assert "mtl.conf: mtl.task1.test: none.txt is neither" in caplog.text


def test_vectors_reach_every_initial_layer(load):
    override = "embeddings.vectors={type: vectors, file: glove.txt}"
    config = load("task2.layers.initial {}", overrides=[override])
    assert [sources[0] for sources in inputs(config).values()] == ["vectors", "vectors"]


@pytest.mark.parametrize(
    ("key", "reason"),
    [
        ("layers.initial.c2i", "training data"),
        ("layers.initial.tag2i", "training data"),
        ("layers.initial.ne2i", "training data"),
        ("layers.initial.distanceWindowSize", "distanceEmbeddingSize is off"),
        ("layers.intermediate3", "there is no intermediate2"),
        ("task1.insertNegatives", "heads that the data gives"),
        ("task1.layers.final.nonlinearity", "linear"),
        ("task1.layers.final.span", "whole"),
        ("task1.layers.final.distanceEmbeddingSize", "type dual"),
        ("task3", "numberOfTasks is 2"),
        ("maxEpoch", "did you mean maxEpochs?"),
        ("task2.colour", "no such key"),
    ],
)
def test_a_key_without_effect_is_named(load, caplog, key, reason):
    load(f"{key} = 1")
    (message,) = caplog.messages
    assert message.startswith(f"mtl.conf: mtl.{key} has no effect: ")
    assert reason in message


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("numberOfTasks = null", "numberOfTasks: this key is required"),
        ("numberOfTasks = 3", "task3: this block is required"),
        ("maxEpochs = 0", "maxEpochs: .*greater than 0"),
        ("maxEpochs = true", "maxEpochs: .*integer"),
        ("batchSize = 5 days", "batchSize: .*integer"),
        ("learningRate = nan", "learningRate: .*finite"),
        ("trainer = adamw", "trainer: .*'adam', 'rmsprop' or 'sgd'"),
        ("task1 = 3", "task1: expected a block"),
        ("task1.train = null", "task1.train: this key is required"),
        ("task1.dev = [a, b]", "task1.dev: .*string"),
        ("task1.layers.final = null", "task1.layers.final: this block is required"),
        ("task1.layers.final.inference = crf", "task1.layers.final.inference: .*'viterbi'"),
        ("layers = null", "task1.layers.initial: this block is required"),
        ("layers.initial = null", "layers.initial: this block is required"),
        ("layers.final {}", "layers.final: .*cannot be shared"),
        ("layers.intermediate2 {}", "layers.intermediate2.rnnStateSize: this key is required"),
        ("layers.initial.dropoutProb = 1", "layers.initial.dropoutProb: .*less than 1"),
        ("layers.initial.useIsPredicate = true", "layers.initial.useIsPredicate: .*type dual"),
        ("layers.initial.distanceEmbeddingSize = 4", "layers.initial.distanceEmb.*type dual"),
    ],
)
def test_a_wrong_value_is_named_by_metals_key(load, change, message):
    with pytest.raises(UserError, match=rf"mtl\.conf: mtl\.{message}"):
        load(change)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", ": mtl: this block is required"),
        ("[1]", ": .*not a list"),
        ('mtl {\n  name = "open\n}', ", line 2: not valid HOCON"),
        ("mtl {\n  a = 1", ", line 2: not valid HOCON"),
        ("mtl {\n  a = ${no.such.key}\n}", ": .*no.such.key.*line: 2"),
        (b"name = caf\xe9", ": not UTF-8"),
        ('include "mtl.conf"', ": .*includes itself"),
        ('include required("absent.conf")', ": .*absent.conf: no such file"),
    ],
)
def test_a_wrong_file_is_refused(write, text, message):
    whitespace = ParserElement.DEFAULT_WHITE_CHARS
    with pytest.raises(UserError, match=rf"mtl\.conf{message}"):
        load_config(write("mtl.conf", text))
    assert whitespace == ParserElement.DEFAULT_WHITE_CHARS


def test_includes_and_substitutions_work(write):
    write("own/base.conf", "\ufeff" + BASE.replace("\n", "\r\n") + "\nmtl.maxEpochs = ${few}")
    config = load_config(write("own/mtl.conf", 'include "base.conf"\nfew = 3'))
    assert (list(config.tasks), config.training.epochs) == (["a", "b"], 3)


@pytest.mark.parametrize("form", ['"{}"', 'url("{}")', 'required(url("{}"))'])
def test_an_include_never_opens_a_url(write, monkeypatch, form):
    monkeypatch.setattr(config_parser, "urlopen", lambda *_, **__: pytest.fail("it was opened"))
    write("inner.conf", "include " + form.format(write("base.conf", BASE).as_uri()))
    with pytest.raises(UserError, match=r"inner\.conf: include file:.*only a local file"):
        load_config(write("mtl.conf", 'include "inner.conf"'))
