import shutil

import numpy as np
import pytest
from safetensors.numpy import save_file
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers

import jmt
from jmt.config.loading import load_config
from jmt.errors import UserError
from jmt.features.pretrained import load_pieces
from jmt.training.preparation import build_network, load_data

PIECES = ["[UNK]", "dog", "cat", "##s", "run", "sleep", "hound"]
TABLE = np.random.default_rng(0).normal(size=(len(PIECES), 4)).astype(np.float32)
TABLE[PIECES.index("hound")] = TABLE[PIECES.index("dog")]


@pytest.fixture
def source(tmp_path):
    folder = tmp_path / "source"
    folder.mkdir()
    tokenizer = Tokenizer(models.WordPiece({piece: row for row, piece in enumerate(PIECES)}))
    tokenizer.normalizer = normalizers.Lowercase()
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.save(str(folder / "tokenizer.json"))
    weights = {"word_embeddings.weight": TABLE, "bias": np.ones(9, np.float32)}
    save_file(weights, folder / "model.safetensors")
    return folder


def config(source, **more):
    examples = [
        {"words": ["dogs", "run"], "tags": {"pos": ["N", "V"]}},
        {"words": ["sleep", "cat"], "tags": {"pos": ["V", "N"]}},
    ]
    return {
        "embeddings": {"pieces": {"type": "pieces", "source": str(source)}},
        "encoder": {"units": 8},
        "tasks": {"pos": {"type": "tagging", "train": examples, "dev": examples}},
        "training": {"epochs": 2, "precision": "float32"},
    } | more


def distances(table):
    return np.linalg.norm(table[:, None] - table, axis=-1)


def test_words_are_cut_into_pieces(source):
    pieces, _ = load_pieces("key", str(source), 256)
    assert pieces.rows(["Dogs", "xyz", " "]) == [[1, 3], [0], [0]]


def test_the_principal_components_keep_the_tables_geometry(source):
    _, whole = load_pieces("key", str(source), 99)
    _, narrow = load_pieces("key", str(source), 2)
    np.testing.assert_allclose(distances(whole), distances(TABLE), atol=1e-5)
    largest = np.linalg.svd(TABLE - TABLE.mean(axis=0), compute_uv=False)[:2]
    np.testing.assert_allclose(np.linalg.norm(narrow, axis=0), largest, rtol=1e-4)


def test_a_model_keeps_the_table_and_needs_its_source_no_more(source, tmp_path):
    jmt.train(config(source), tmp_path / "run", device="cpu")
    shutil.rmtree(source)
    vectors = []
    for backend in ("onnx", "torch"):
        model = jmt.load(tmp_path / "run", backend=backend)
        dogs, hounds, cats = model.annotate([["dogs"], ["hounds"], ["cats"]], vectors=True)
        np.testing.assert_allclose(hounds.vector, dogs.vector, atol=1e-6)
        assert not np.allclose(cats.vector, dogs.vector, atol=1e-3)
        vectors.append(dogs.vector)
    np.testing.assert_allclose(*vectors, atol=0.1)


@pytest.mark.parametrize("name", ["tokenizer.json", "model.safetensors"])
def test_a_missing_file_is_named(source, name):
    (source / name).unlink()
    with pytest.raises(UserError, match=name):
        load_pieces("key", str(source), 256)


def test_weights_without_a_table_are_refused(source):
    save_file({"small": TABLE[:2]}, source / "model.safetensors")
    with pytest.raises(UserError, match=r"^key: .*no table"):
        load_pieces("key", str(source), 256)


def test_a_table_that_no_layer_reads_is_no_crash(source, tmp_path):
    values = config(source, layers={"pos": {"type": "lstm", "inputs": ["words"]}})
    values["embeddings"]["words"] = {"type": "words", "width": 4}
    try:
        assert jmt.train(values, tmp_path / "run", device="cpu").tasks == ["pos"]
    except UserError as error:
        assert str(error).startswith("embeddings.pieces")


def test_a_word_starts_as_the_mean_of_its_pieces(source):
    words = load_config(
        config(source, embeddings={"words": {"type": "words", "source": str(source)}})
    )
    table = getattr(build_network(words, load_data(words)), "embeddings/words").table
    found = distances(table[1:, :4].detach().numpy())
    wanted = distances(np.stack([TABLE[[1, 3]].mean(axis=0), *TABLE[[4, 5, 2]]]))
    assert found / found.max() == pytest.approx(wanted / wanted.max(), abs=1e-5)
