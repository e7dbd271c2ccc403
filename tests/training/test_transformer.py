"""The transformer embedding, on tiny random encoders, against ``transformers`` itself."""

import json
import pickle
import shutil
from string import ascii_lowercase

import numpy as np
import pytest
import torch
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer, decoders, models, normalizers, pre_tokenizers, processors

import jmt
from jmt.cli.export import export
from jmt.config.loading import load_config
from jmt.errors import UserError
from jmt.features.topology import Part
from jmt.model.transformer import TransformerEmbedding
from jmt.training.preparation import prepare

transformers = pytest.importorskip("transformers")

PART = Part("embeddings", "encoder")
SHAPE = {"hidden_size": 8, "num_hidden_layers": 4, "num_attention_heads": 2}
SHAPE |= {"intermediate_size": 12, "max_position_embeddings": 24, "initializer_range": 0.5}
LETTERS = list(ascii_lowercase)


def numbered(pieces):
    return {piece: row for row, piece in enumerate(pieces)}


def save_bert(folder, seed=0):
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "dog", "the", *LETTERS]
    tokenizer = Tokenizer(models.WordPiece(numbered(pieces + [f"##{each}" for each in LETTERS])))
    tokenizer.normalizer = normalizers.BertNormalizer()
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    return save(folder, tokenizer, transformers.BertForMaskedLM, seed)


def save_roberta(folder):
    alphabet = sorted(pre_tokenizers.ByteLevel.alphabet())
    pieces = ["<s>", "<pad>", "</s>", *alphabet, "Ġt", "og"]
    tokenizer = Tokenizer(models.BPE(numbered(pieces), [("Ġ", "t"), ("o", "g")]))
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    tokenizer.post_processor = processors.RobertaProcessing(
        ("</s>", 2), ("<s>", 0), trim_offsets=False
    )
    return save(folder, tokenizer, transformers.RobertaForMaskedLM, 0)


def save(folder, tokenizer, kind, seed):
    torch.manual_seed(seed)
    names = {"auto_map": {"AutoModel": "own.OwnModel"}, "tokenizer_class": "OwnTokenizer"}
    kind(kind.config_class(vocab_size=tokenizer.get_vocab_size(), **SHAPE)).save_pretrained(folder)
    edit_architecture(folder, **names)
    tokenizer.save(str(folder / "tokenizer.json"))
    return folder


def edit_architecture(folder, **changes):
    path = folder / "config.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


@pytest.fixture(scope="module")
def bert(tmp_path_factory):
    return save_bert(tmp_path_factory.mktemp("bert"))


@pytest.fixture(scope="module")
def roberta(tmp_path_factory):
    return save_roberta(tmp_path_factory.mktemp("roberta"))


@pytest.fixture
def config(quick_config):
    def config(source, **settings):
        encoder = {"type": "transformer", "source": str(source), **settings}
        return quick_config(epochs=2) | {"embeddings": {"encoder": encoder}}

    return config


@pytest.fixture
def encoded(monkeypatch):
    """How many sentences each call of an encoder got, once its cache was in use."""
    sizes = []

    def encode(self, sentences, usual=TransformerEmbedding.encode):
        if self.cache:
            sizes.append(len(sentences))
        return usual(self, sentences)

    monkeypatch.setattr(TransformerEmbedding, "encode", encode)
    return sizes


def untrained(config):
    return prepare(load_config(config), None).network.eval()


@torch.no_grad()
def embed(network, *texts):
    """(rows, words, width), with the standardization undone."""
    batch = network.blueprint.featurize([jmt.Sentence(text.split()) for text in texts])
    module = network.module(PART)
    return network.embed(PART, network.tensors(batch)) / module.scale + module.mean


@torch.no_grad()
def direct(source, text, first=2, last=3):
    """The whole encoder on running text, whose pieces are then assigned to words by offsets."""
    is_bert = json.loads((source / "config.json").read_text())["model_type"] == "bert"
    encoder = transformers.BertModel if is_bert else transformers.RobertaModel
    pieces = Tokenizer.from_file(str(source / "tokenizer.json")).encode(f" {text}")
    outputs = encoder.from_pretrained(source)(torch.tensor([pieces.ids]), output_hidden_states=True)
    states = torch.cat(outputs.hidden_states[first : last + 1]).mean(dim=0)[1:-1]
    owners = torch.tensor([f" {text}"[:end].count(" ") - 1 for _, end in pieces.offsets[1:-1]])
    return torch.stack([states[owners == word].mean(dim=0) for word in owners.unique()])


@pytest.mark.parametrize("kind", ["bert", "roberta"])
@pytest.mark.parametrize("layers", [None, (0, 4), (1, 1)])
def test_vectors_are_those_of_transformers_in_any_batch(request, config, kind, layers):
    source = request.getfixturevalue(kind)
    texts = ["Dogs", "the cat's dog ran", "I , too"]
    network = untrained(config(source, layers=layers))
    for text, padded in zip(texts, embed(network, *texts), strict=True):
        expected = direct(source, text, *(layers or ()))
        torch.testing.assert_close(padded[: len(expected)], expected, atol=1e-4, rtol=0)
        torch.testing.assert_close(embed(network, text)[0], expected, atol=1e-4, rtol=0)


def of_pairs(config, source, **settings):
    """A model whose only task reads its pairs together."""
    rows = [("the dog", "a dog", 5), ("the dog", "the cat ran", 1), ("dogs", "the dog", 3)]
    pairs = [
        {"first": first, "second": second, "scores": {"relatedness": score}}
        for first, second, score in rows
    ]
    task = {"type": "similarity", "train": pairs, "dev": pairs}
    return config(source, reads_pairs=True, **settings) | {"tasks": {"relatedness": task}}


@pytest.mark.parametrize("kind", ["bert", "roberta"])
@torch.no_grad()
def test_a_pair_is_read_as_transformers_reads_it(request, config, kind):
    source = request.getfixturevalue(kind)
    texts = ["a b", "c", "d", "e f g"]
    vectors = embed(untrained(of_pairs(config, source)), *texts)
    encoder = transformers.BertModel if kind == "bert" else transformers.RobertaModel
    tokenizer = Tokenizer.from_file(str(source / "tokenizer.json"))

    def states_of(side, first, second):
        pieces = tokenizer.encode(f" {first}", f" {second}")
        types = {"token_type_ids": torch.tensor([pieces.type_ids])} if kind == "bert" else {}
        outputs = encoder.from_pretrained(source)(
            torch.tensor([pieces.ids]), output_hidden_states=True, **types
        )
        states = torch.cat(outputs.hidden_states[2:4]).mean(dim=0)
        return states[torch.tensor([own == side for own in pieces.sequence_ids])]

    for text, other, padded in zip(texts, ["c", "a b", "e f g", "d"], vectors, strict=True):
        states = torch.cat([states_of(0, text, other), states_of(1, other, text)], dim=1)
        expected = states.unflatten(0, (len(text.split()), -1)).mean(dim=1)
        torch.testing.assert_close(padded[: len(expected)], expected, atol=1e-4, rtol=0)


def test_only_tasks_on_pairs_may_read_pairs(config, bert):
    values = config(bert, reads_pairs=True)
    with pytest.raises(UserError, match=r"^embeddings\.encoder: it reads pairs, .* and pos does"):
        untrained(values | {"tasks": values["tasks"] | of_pairs(config, bert)["tasks"]})
    with pytest.raises(UserError, match=r"^embeddings\.encoder\.reads_pairs: no task has pairs"):
        untrained(values)


def test_pairs_are_encoded_once_and_give_no_sentence_vectors(config, bert, encoded, tmp_path):
    values = of_pairs(config, bert)
    values["training"]["precision"] = "bfloat16"
    model = jmt.train(values, tmp_path / "run", device="cpu")
    assert len(encoded) == 1
    there, back = model.compare_all([("the dog", "a dog"), ("a dog", "the dog")])
    assert there.scores == pytest.approx(back.scores, abs=1e-4)
    long = " ".join(LETTERS)
    assert model.compare(long, long).scores.keys() == {"relatedness"}
    with pytest.raises(UserError, match="no sentence vectors"):
        model.compare("a", "b", vectors=True)


def test_sentence_vectors_come_from_under_the_reader_of_pairs(config, bert, tmp_path):
    values = of_pairs(config, bert)
    values["embeddings"]["words"] = {"type": "words"}
    values["encoder"] = {"type": "lstm", "units": 4}
    values["layers"] = {"low": {"inputs": ["words"]}, "relatedness": {"inputs": ["low", "encoder"]}}
    model = jmt.train(values, tmp_path / "run", device="cpu")
    (alone,) = model.annotate(["the dog"], vectors=True)
    pair = model.compare("the dog", "a cat ran", vectors=True)
    np.testing.assert_allclose(pair.first.vector, alone.vector, atol=1e-6)


def test_vectors_are_standardized_on_the_training_data(config, bert):
    examples, network, _ = prepare(load_config(config(bert)), None)
    batches = [network.blueprint.featurize([each]) for each in examples["pos"].train]
    vectors = torch.cat([network.embed(PART, network.tensors(batch))[0] for batch in batches])
    torch.testing.assert_close(vectors.mean(dim=0), torch.zeros(8), atol=1e-4, rtol=0)
    torch.testing.assert_close(vectors.std(dim=0, correction=0), torch.full((8,), 0.3))


@pytest.mark.parametrize("length", [20, 21, 47])
def test_each_word_of_a_long_sentence_is_read_in_a_window_with_context(config, bert, length):
    window, margin = 20, 5
    words = [LETTERS[place * 7 % 26] for place in range(length)]
    (vectors,) = embed(untrained(config(bert)), " ".join(words))
    starts = range(length - window + 1)
    windows = [direct(bert, " ".join(words[start : start + window])) for start in starts]
    for place, vector in enumerate(vectors):
        before, after = min(place, margin), min(length - 1 - place, margin)
        apt = [start for start in starts if start + before <= place < start + window - after]
        assert any(torch.allclose(vector, windows[at][place - at], atol=1e-4) for at in apt)


@pytest.mark.parametrize("kind", ["bert", "roberta"])
def test_any_word_gets_a_vector(request, config, kind):
    network = untrained(config(request.getfixturevalue(kind)))
    vectors = embed(network, "\u200b <s> [SEP] 😀 " + "x" * 500)
    assert vectors.shape == (1, 5, 8) and vectors.isfinite().all()


def test_frozen_features_are_computed_once(config, bert, train, encoded, tmp_path):
    train(config(bert), tmp_path)
    assert encoded == [3]


def test_a_cache_file_serves_later_runs_of_the_same_encoder_only(
    config, bert, train, outcome, encoded, tmp_path
):
    cache = str(tmp_path / "new" / "features.db")
    first, again = (train(config(bert, cache=cache), tmp_path / name) for name in "ab")
    assert encoded == [3]
    assert outcome(first) == outcome(again) == outcome(train(config(bert), tmp_path / "memory"))
    encoded.clear()
    train(config(bert, cache=cache, layers=[1, 3]), tmp_path / "layers")
    train(config(save_bert(tmp_path / "other", seed=1), cache=cache), tmp_path / "weights")
    assert encoded == [3, 3]


def test_a_teacher_finds_the_vectors_of_its_own_training(
    config, quick_config, bert, train, encoded, tmp_path
):
    cache, text = str(tmp_path / "features.db"), tmp_path / "text.txt"
    teacher = train(config(bert, cache=cache) | {"export": "int8"}, tmp_path / "teacher")
    text.write_text("The cat ran")
    student = quick_config(epochs=1)
    student["tasks"]["chunk"]["train"] = student["tasks"]["chunk"]["train"][:1]
    for task in student["tasks"].values():
        task["dev"] = task["dev"][:1]
    student["distillation"] = {"teacher": str(teacher), "text": [str(text)], "cache": cache}
    train(student, tmp_path / "first")
    train(student, tmp_path / "again")
    assert encoded == [3, 1]


def test_a_file_that_is_no_cache_is_left_alone(config, bert, train, tmp_path):
    (tmp_path / "notes").write_text("Not a database. " * 20)
    with pytest.raises(UserError, match=r"notes: .*cache"):
        train(config(bert, cache=str(tmp_path / "notes")), tmp_path / "run")
    assert (tmp_path / "notes").read_text() == "Not a database. " * 20


@pytest.mark.parametrize(("tuned_layers", "moved"), [(0, ""), (2, "12")])
def test_only_the_top_layers_are_tuned(config, bert, train, tmp_path, tuned_layers, moved):
    train(config(bert, tuned_layers=tuned_layers), tmp_path)
    saved = load_file(tmp_path / "weights.safetensors")
    pairs = {
        name: (saved[own], tensor)
        for name, tensor in load_file(bert / "model.safetensors").items()
        if (own := name.replace("bert.", f"{PART}.encoder.")) in saved
    }
    changed = [name for name, pair in pairs.items() if not torch.equal(*pair)]
    assert len(pairs) == 5 + 3 * 16
    assert {name.split(".")[3] for name in changed} == set(moved)


@pytest.mark.parametrize("tuned_layers", [0, 1])
def test_resuming_is_exact(config, roberta, train, interrupt, outcome, tmp_path, tuned_layers):
    values = config(roberta, tuned_layers=tuned_layers)
    resumed = train(values, interrupt(values, tmp_path / "broken"), resume=True)
    assert outcome(resumed) == outcome(train(values, tmp_path / "whole"))


def test_a_saved_model_stands_alone(config, train, quick_config, tmp_path):
    source, cache = save_roberta(tmp_path / "source"), tmp_path / "features.db"
    values = config(source, cache=str(cache)) | {"export": "int8"}
    model = jmt.train(values, tmp_path / "run", device="cpu")
    (before,) = model("Dogs bark", vectors=True)
    shutil.rmtree(source)
    cache.unlink()
    folder = (tmp_path / "run").rename(tmp_path / "moved")
    for copy in (jmt.load(folder), pickle.loads(pickle.dumps(model))):
        np.testing.assert_array_equal(copy("Dogs bark", vectors=True)[0].vector, before.vector)
    for name in ("model.json", "run.json", "README.md"):
        text = (folder / name).read_text()
        assert not any(word in text for word in ("Roberta", "OwnModel", "OwnTokenizer"))
    with pytest.raises(UserError, match="a transformer or a tree, which run only in torch"):
        export(str(folder))
    assert not (folder / "onnx").exists()

    more = {"start_from": str(folder), "tasks": {"pos": quick_config()["tasks"]["pos"]}}
    assert jmt.load(train(more | {"training": {"epochs": 1}}, tmp_path / "grown"))("Dogs bark")
    assert not cache.exists()


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"layers": [3, 2]}, r"encoder\.layers: "),
        ({"layers": [0, 5]}, r"encoder\.layers: .*up to 4"),
        ({"layers": [0, 0]}, r"encoder\.layers: "),
        ({"tuned_layers": 4}, r"encoder\.tuned_layers: only 3"),
        ({"tuned": 1}, r"encoder\.tuned: unknown key"),
    ],
)
def test_a_wrong_key_is_named(config, bert, settings, message):
    with pytest.raises(UserError, match=rf"^embeddings\.{message}"):
        untrained(config(bert, **settings))


@pytest.mark.parametrize("name", ["config.json", "tokenizer.json", "model.safetensors"])
def test_a_missing_file_is_named(config, bert, tmp_path, name):
    source = shutil.copytree(bert, tmp_path / "source", ignore=shutil.ignore_patterns(name))
    with pytest.raises(UserError, match=name):
        untrained(config(source))


def test_missing_weights_are_not_made_up(config, bert, tmp_path):
    path = shutil.copytree(bert, tmp_path / "source") / "model.safetensors"
    save_file({name: own for name, own in load_file(path).items() if ".1." not in name}, path)
    with pytest.raises(UserError, match=r"model\.safetensors: .*lacks encoder\.layer\.1"):
        untrained(config(path.parent))


@pytest.mark.parametrize("kind", ["t5", "clip"])
def test_other_kinds_of_model_are_refused(config, bert, tmp_path, kind):
    source = shutil.copytree(bert, tmp_path / "source")
    (source / "config.json").write_text(json.dumps({"model_type": kind}))
    with pytest.raises(UserError, match=r"^embeddings\.encoder\.source: .*not an encoder alone"):
        untrained(config(source))
