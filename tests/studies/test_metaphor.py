import json
import shutil

import numpy as np
import pytest
from safetensors.numpy import save_file
from scipy import sparse
from sklearn.cross_decomposition import PLSRegression
from sklearn.metrics import precision_recall_fscore_support
from sklearn.svm import SVC
from tokenizers import Tokenizer, models, pre_tokenizers

from jmt.bundled import DATA
from jmt.cli.main import app
from jmt.errors import UserError
from jmt.studies.metaphor import counts, tuning
from jmt.studies.metaphor.attributes import choose_components, fit_maps
from jmt.studies.metaphor.classifier import AttributeMap, features, look_up
from jmt.studies.metaphor.data import Pairs, data_files, read_data
from jmt.studies.metaphor.report import page
from jmt.studies.metaphor.saved import Judge
from jmt.studies.metaphor.spaces import build_space
from jmt.studies.metaphor.study import _names, intervals
from jmt.studies.vectors.folder import write_vectors
from jmt.studies.vectors.text import Text

PUBLISHED = DATA.parent / "results" / "metaphor"


@pytest.fixture
def draw():
    return np.random.default_rng(0).normal


def study(out, *arguments):
    arguments = ["study", "metaphor", "--out", out, "--jobs", 1, "--shuffles", 1, *arguments]
    app([*map(str, arguments)], standalone_mode=False)


@pytest.fixture(scope="module")
def quick(tmp_path_factory):
    out = tmp_path_factory.mktemp("metaphor")
    study(out, "--quick")
    return out


def test_the_maps_are_those_of_pls_on_all_attributes(draw):
    vectors = draw(size=(60, 6)) * [6, 5, 4, 3, 2, 1] + 1
    norms = vectors @ draw(size=(6, 40)) + draw(size=(60, 40))
    for size, own in zip([2, 4], fit_maps(vectors, norms, [2, 4]), strict=True):
        oracle = PLSRegression(size, scale=False, tol=1e-12).fit(vectors, norms)
        assert np.allclose(own.predict(vectors), oracle.predict(vectors), atol=0.1)
    assert choose_components(vectors, norms).explained > 0.9
    assert choose_components(vectors, norms[::-1]).explained < 0


def test_counts_and_their_weights_are_those_of_the_definition(tmp_path, monkeypatch):
    monkeypatch.setattr(counts, "CONTEXTS", 3)
    monkeypatch.setattr(counts, "_PASSAGES_AT_ONCE", 2)
    passages, words = ["a b a", "a c d", "b d x", "a b", "c d"], [*"abcd"]
    text = Text.write([f"{own}\n" for own in passages], tmp_path / "text")
    both = np.array(
        [[sum(w in p and c in p and w != c for p in passages) for c in "abc"] for w in words], float
    )
    assert (counts.cooccurrences(text, words).toarray() == both).all()
    ratios = both * both.sum() / np.outer(both.sum(axis=1), both.sum(axis=0))
    weights = counts.positive_pmi(sparse.csr_array(both)).toarray()
    assert np.allclose(weights, np.log(ratios, where=ratios > 1, out=np.zeros_like(both)))


@pytest.mark.parametrize(("sharpness", "is_mapped"), [(None, False), (1, True)])
def test_a_saved_classifier_is_scikit_learns(sharpness, is_mapped, draw, tmp_path, monkeypatch):
    monkeypatch.setattr(tuning, "_SHARPNESS", [sharpness])
    pairs, others = draw(size=(2, 60, 2, 3))
    labels = pairs[:, 0, 0] > pairs[:, 1, 1]
    describer = AttributeMap(draw(size=(3, 5)), draw(size=5))
    used = describer if is_mapped else None
    tuned = tuning.tune(Pairs([(str(n // 3), "") for n in range(60)], labels), pairs, used)
    Judge({"word": np.ones(3)}, tuned.classifier, describer, [*"abcde"]).save(tmp_path)

    kernel = {"gamma": tuned.choice["gamma"]} if sharpness else {"kernel": "linear"}
    oracle = SVC(C=tuned.choice["cost"], **kernel).fit(features(pairs, used), labels)
    expected = oracle.decision_function(features(others, used))
    assert np.allclose(Judge.load(tmp_path).classifier.margins(others), expected, atol=0.01)


def test_cross_validation_gives_nothing_for_remembering_adjectives():
    adjectives = np.arange(100) // 5
    pairs = np.repeat(np.eye(20)[adjectives, None], 2, axis=1)
    train = Pairs([(str(own), "") for own in adjectives], adjectives % 4 < 2)
    assert tuning.tune(train, pairs, None).choice["cross_validated_f1"] < 0.7


def test_scores_are_scikit_learns(draw):
    gold, plain, mapped = draw(size=(3, 80)) > 0
    found = intervals(gold, mapped[None], plain[None])
    (*expected, _), (_, _, plain_f1, _) = (
        precision_recall_fscore_support(gold, own, average="binary") for own in (mapped, plain)
    )
    assert [own["value"] for own in found.values()] == pytest.approx(
        [*expected, expected[2] - plain_f1]
    )
    assert all(own["low"] < own["value"] < own["high"] for own in found.values())


def test_a_hyphenated_word_is_its_parts_and_an_unknown_one_is_zero():
    vectors = {"clear": np.array([3.0, 0]), "cut": np.array([0, 4.0])}
    assert look_up(["clear-cut", "clear-eyed", "-"], vectors).tolist() == [
        [0.6, 0.8],
        [0, 0],
        [0, 0],
    ]


def write_source(folder, pieces, table):
    rows = {piece: row for row, piece in enumerate(["[UNK]", *pieces])}
    tokenizer = Tokenizer(models.WordPiece(rows))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.save(str(folder / "tokenizer.json"))
    save_file({"embeddings": table}, folder / "model.safetensors")


def test_a_pretrained_table_gives_its_own_words_and_the_wanted_ones(draw, tmp_path):
    write_source(tmp_path, ["cat", "dog", "##s"], draw(size=(4, 3)))
    space = build_space("source", str(tmp_path), ["cats", "dogs"], tmp_path)
    assert set(space) == {"cat", "dog", "cats", "dogs"}
    assert np.allclose(2 * (space["cats"] - space["dogs"]), space["cat"] - space["dog"], atol=1e-5)


def test_the_quick_study_scores_every_system_with_and_without_training_pairs(quick):
    figures = json.loads((quick / "scores.json").read_bytes())
    assert figures["pairs"] == {"all": 16, "not_in_training": 14}
    (space,) = figures["spaces"]
    assert [*space["systems"]] == ["plain", "attributes", "shuffled"]
    assert all(0 <= own["not_in_training"]["f1"]["value"] <= 1 for own in space["systems"].values())


def test_telling_vectors_are_chosen_and_classify_a_new_pair(draw, tmp_path, capsys):
    data = read_data(data_files(quick=True))
    words = sorted(data.words | {"sorrow"})
    labelled = zip(data.train.words, data.train.is_metaphor, strict=True)
    abstract = {"sorrow", *(noun for (_, noun), is_metaphor in labelled if is_metaphor)}
    vectors = draw(size=(len(words), 4))
    write_vectors(tmp_path / "noise.txt", words, vectors)
    vectors[:, 0] = [9 if word in abstract else -9 for word in words]
    write_vectors(tmp_path / "telling.txt", words, vectors)

    spaces = ("--vectors", tmp_path / "noise.txt", "--vectors", tmp_path / "telling.txt")
    study(tmp_path, "--quick", *spaces)
    assert json.loads((tmp_path / "scores.json").read_bytes())["chosen"]["space"] == "telling.txt"
    capsys.readouterr()
    study(tmp_path, "--pair", "Heavy sorrow", "--pair", "heavy car")
    shown = capsys.readouterr().out
    assert "heavy sorrow: metaphorical" in shown
    assert "heavy car: literal" in shown
    assert "made of metal" in shown


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--pair", "heavy doorr"], "no word 'doorr'; did you mean 'door'"),
        (["--pair", "heavy"], "expected an adjective and a noun"),
        (["--quick", "--vectors", "lost.txt"], "lost.txt: no such file"),
        (["--quick", "--text", DATA / "metaphor" / "test-literal.txt"], "occur 5 times"),
        (["--quick", "--text", DATA / "sample" / "dev.conllu"], "concepts have a vector"),
    ],
)
def test_mistakes_are_refused(quick, arguments, message):
    with pytest.raises(UserError, match=message):
        study(quick, *arguments)


@pytest.mark.parametrize(("kept", "message"), [(slice(None), "concepts"), (slice(0), "pairs")])
def test_vectors_that_tell_nothing_apart_are_refused(kept, message, draw, tmp_path):
    data = read_data(data_files(quick=True))
    paired = sorted({word for pair in data.train.words for word in pair})
    words = [*(word for word in data.norms.concepts if word not in paired), *paired[kept]]
    vectors = np.ones((len(words), 2)) if message == "concepts" else draw(size=(len(words), 2))
    write_vectors(tmp_path / "word.txt", words, vectors)
    with pytest.raises(UserError, match=f"{message} all have the same vector"):
        study(tmp_path, "--quick", "--vectors", tmp_path)


def test_spaces_of_one_name_are_told_apart():
    spaces = [("vectors", "a/word.txt"), ("vectors", "b/word.txt"), *[("text", "a/news")] * 2]
    assert [*_names(spaces).values()] == ["a/word.txt", "b/word.txt", "counts of news"]


def test_in_a_fresh_checkout_the_defaults_classify_and_keep_the_published_figures(
    draw, tmp_path, monkeypatch, capsys
):
    files, published = data_files(quick=True), tmp_path / "results" / "metaphor"
    shutil.copytree(PUBLISHED, published, ignore=shutil.ignore_patterns("runs"))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("jmt.studies.metaphor.study.data_files", lambda _: files)
    monkeypatch.setattr("jmt.cli.studies.metaphor._DEFAULT_SOURCE", str(tmp_path))
    words = sorted(read_data(files).words)
    write_source(tmp_path, words, draw(size=(1 + len(words), 3)))

    def output(*arguments):
        app(["study", "metaphor", "--shuffles", "1", *arguments], standalone_mode=False)
        return capsys.readouterr().out

    tables, verdict = output(), output("--pair", "heavy door")
    assert "test pairs" in tables
    assert verdict.startswith("heavy door: ")
    shutil.rmtree("runs")
    assert output("--pair", "heavy door").endswith(verdict)
    with pytest.raises(UserError, match="to have been run there"):
        output("--pair", "heavy door", "--out", str(published))
    assert all(
        own.read_bytes() == (PUBLISHED / own.name).read_bytes() for own in published.iterdir()
    )


def test_the_published_tables_are_those_of_the_figures():
    figures = json.loads((PUBLISHED / "scores.json").read_bytes())
    assert (PUBLISHED / "scores.md").read_text("utf-8") == page(figures)
