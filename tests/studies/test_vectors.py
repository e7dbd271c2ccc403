"""Training: what is read, what is learned, and that configs start from it."""

import gzip
import json
import random
from collections import Counter

import numpy as np
import pytest
import yaml
from gensim.models.fasttext import ft_ngram_hashes
from safetensors.numpy import load_file

import jmt
from jmt.bundled import DATA
from jmt.corpus.reading import read_input
from jmt.corpus.tokenizer import split_words
from jmt.errors import UserError
from jmt.features.lexicons import normalize
from jmt.files import locked
from jmt.studies.vectors import training
from jmt.studies.vectors.folder import NGRAMS, WORDS, config_lines, read_record
from jmt.studies.vectors.run import train_vectors
from jmt.studies.vectors.settings import Settings
from jmt.studies.vectors.spaces import ngram_means, read_words, unit_rows
from jmt.studies.vectors.text import Text, read_passages

STEMS = ["корм", "плав", "Ding", "ταξί", "walk", "jump", "sing", "read"]
CONTEXTS = {"ами": ("the", "of"), "ung": ("to", "it")}
SMALL = {"width": 16, "epochs": 2, "sample": 0, "threads": 1}


@pytest.fixture(scope="module")
def text(tmp_path_factory):
    """A language in which a word's ending tells its neighbours."""
    choose, lines = random.Random(0).choice, []
    for _ in range(1500):
        ending, (before, after) = choose([*CONTEXTS.items()])
        lines.append(f"{before} {choose(STEMS)}{ending} {after}\n")
    path = tmp_path_factory.mktemp("text") / "text.txt"
    path.write_text("".join(lines), encoding="utf-8")
    return path


def passages(path):
    return "".join(read_passages([path])).splitlines()


@pytest.mark.parametrize("method", ["subword", "paper"])
def test_an_unseen_word_lies_with_those_of_its_ending(method, text, tmp_path):
    train_vectors([text], tmp_path, method, window=1, **SMALL)
    for ending in CONTEXTS:
        seen = [stem + own for own in CONTEXTS for stem in STEMS]
        means = ngram_means(tmp_path / NGRAMS, ["zork" + ending, *seen])
        unseen, *others = unit_rows(np.stack([*means.values()]))
        nearest = np.argsort(-(others @ unseen))[: len(STEMS)]
        assert all(seen[place].endswith(ending) for place in nearest)


def test_the_papers_words_are_lowercased_and_its_ngrams_cased(text, tmp_path):
    train_vectors([text], tmp_path, "paper", **SMALL)
    words, ngrams = (
        {line.split(" ")[0] for line in (tmp_path / name).read_text("utf-8").splitlines()}
        for name in (WORDS, NGRAMS)
    )
    assert words == set(text.read_text("utf-8").lower().split())
    assert {"1gram-D", "2gram-#BEGIN#D", "3gram-ами", "4gram-ung#END#"} <= ngrams
    assert not {"1gram-#BEGIN#", "2gram-#BEGIN#d"} & ngrams


@pytest.fixture
def models(monkeypatch):
    """gensim's models, as they are trained."""
    fit, models = training._fit, []
    monkeypatch.setattr(training, "_fit", lambda own, *rest: (fit(own, *rest), models.append(own)))
    return models


def test_the_papers_ngrams_learn_without_a_row_for_the_word(text, tmp_path, models):
    train_vectors([text], tmp_path, "paper", **SMALL)
    assert not models[1].wv.vectors_vocab.any()
    assert np.abs(models[1].wv.vectors_ngrams).max() > 2 / 16


def test_subwords_share_rows_as_fasttext_hashes_them(text, tmp_path, models, monkeypatch):
    monkeypatch.setattr(training, "BUCKETS", 101)
    train_vectors([text], tmp_path, **SMALL)
    (model,) = models
    hashes = [ft_ngram_hashes(word, 3, 6, 101) for word in model.wv.index_to_key]
    used = sorted({bucket for own in hashes for bucket in own})
    for own, rows in zip(hashes, model.wv.buckets_word, strict=True):
        assert Counter(own) == Counter(used[row] for row in rows)


def test_all_cores_are_used_by_default(text, tmp_path, models, monkeypatch):
    monkeypatch.setattr("jmt.studies.vectors.run.usable_cores", lambda: 6)
    monkeypatch.setattr(training, "_FEWEST_WORDS_OF_A_THREAD", 1)
    train_vectors([text], tmp_path, "skipgram", width=4, epochs=1)
    assert models[0].workers == 6


def test_a_seed_settles_the_files_and_their_size_is_bounded(text, tmp_path):
    for name, seed in {"one": 1, "same": 1, "other": 2}.items():
        train_vectors([text], tmp_path / name, seed=seed, most_ngrams=12, **SMALL)
    one, same, other = ((tmp_path / own / NGRAMS).read_bytes() for own in ("one", "same", "other"))
    assert one == same != other
    assert len(one.splitlines()) == 12
    assert b"3gram-ung " in one


@pytest.mark.parametrize("method", ["subword", "paper", "skipgram"])
def test_a_config_trains_from_the_printed_lines(method, slices, tmp_path):
    vectors, run = tmp_path / 'my: "vectors"', tmp_path / "run"
    train_vectors([slices / "train.conllu"], vectors, method, min_count=1, **SMALL)
    config = yaml.safe_load(config_lines(vectors)) | {
        "encoder": {"units": 4},
        "tasks": {"upos": {"type": "tagging", "train": str(slices / "train.conllu")}},
        "training": {"epochs": 1, "learning_rate": 1e-6},
    }
    (tagged,) = jmt.train(config, out=run).annotate([["unwalking", "dogs"]])
    assert len(tagged.tags["upos"]) == 2
    assert (vectors / NGRAMS).exists() == (method != "skipgram")

    def nearness(name, saved):
        """The cosines between some rows of the model's table, and between their saved vectors."""
        units = [*json.loads((run / f"{name}.lexicon.json").read_bytes())]
        (table,) = (v for k, v in load_file(run / "weights.safetensors").items() if name in k)
        start = saved(units)
        both = (table[1:].astype(float), start - start.mean(axis=0))
        return [unit_rows(own[:50]) @ unit_rows(own[:50]).T for own in both]

    words = read_words(vectors / WORDS, ())
    assert np.allclose(*nearness("words", lambda own: np.stack([*map(words.get, own)])), atol=0.02)
    if method != "skipgram":
        assert ngram_means(vectors / NGRAMS, ["unwalking"])["unwalking"].any()
        lexicon = json.loads((run / "characters.lexicon.json").read_bytes())
        assert "ing#END#" in lexicon


def test_lines_are_split_as_a_model_splits_them(tmp_path):
    lines = ["He can't, and they cannot (see e-mail)!", "மழை பெய்கிறது , नमस्ते दुनिया।"]
    (tmp_path / "a.txt").write_text("\n\nalone\n".join(lines), encoding="utf-8")
    assert passages(tmp_path / "a.txt") == [" ".join(split_words(own).words) for own in lines]


def test_files_as_people_save_them_give_the_clean_text(tmp_path):
    saved = "\ufeffCafe\u0301\u00a0is \x00 “open”\r\n  \r\n\ufeffa\tb"
    (tmp_path / "a.txt.gz").write_bytes(gzip.compress(saved.encode()))
    assert passages(tmp_path / "a.txt.gz") == ['Café is " open "', "a b"]


def test_a_treebank_gives_its_words():
    path = DATA / "sample" / "dev.conllu"
    sentences = [map(normalize, own.words) for own in read_input(path) if own.words[1:]]
    assert passages(path) == [*map(" ".join, sentences)]


def test_a_text_of_one_huge_line_loses_no_word(tmp_path):
    (tmp_path / "a.txt").write_text("alpha beta gamma " * 70_000, encoding="utf-8")
    text = Text.write(read_passages([tmp_path / "a.txt"]), tmp_path / "shards")
    assert text.counts == dict.fromkeys(["alpha", "beta", "gamma"], 70_000)
    assert max(len(line.split()) for line in "".join(text.blocks()).splitlines()) == 1000


def test_defaults_are_the_published_ones_on_a_large_text():
    large, small = (Settings.choose("paper", words) for words in (2 * 10**9, 10**7))
    assert (large.epochs, large.sample, large.window, large.negatives) == (1, 1e-5, 1, 15)
    assert (small.epochs, small.sample) == (3, 1e-3)
    assert Settings.choose("subword", 10**9) == Settings()
    assert Settings.choose("subword", 100, epochs=2).epochs == 2


def test_nothing_is_overwritten_and_a_failure_leaves_the_folder_usable(text, tmp_path):
    with pytest.raises(UserError, match="no word occurs 9999 times"):
        train_vectors([text], tmp_path, min_count=9999)
    with locked(tmp_path, ""), pytest.raises(UserError, match="being trained there"):
        train_vectors([text], tmp_path)
    train_vectors([text], tmp_path, "skipgram", **SMALL)
    with pytest.raises(UserError, match="never overwritten"):
        train_vectors([text], tmp_path)
    assert read_record(tmp_path)["settings"]["method"] == "skipgram"
    assert not any(path.is_dir() for path in tmp_path.iterdir())
