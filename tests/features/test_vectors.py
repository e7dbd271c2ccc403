import gzip

import numpy as np
import pytest

from jmt.config.embeddings import Vectors
from jmt.errors import UserError
from jmt.features.lexicons import UNKNOWN
from jmt.features.vectors import load_vectors

WORDS = ["cat", "New York", "route 66", "\xa0", "2", ". . ."]
TABLE = np.random.default_rng(0).normal(size=(len(WORDS), 3)).astype(np.float32)
ROWS = [" ".join([word, *map(str, row)]) + "\n" for word, row in zip(WORDS, TABLE, strict=True)]
TEXT = "".join(ROWS)
FILES = {
    "plain.txt": TEXT,
    "header.vec": "6 3\n" + TEXT,
    "trailing spaces.vec": ("6 3\n" + TEXT).replace("\n", " \n"),
    "duplicate.txt": TEXT + "cat 9 9 9\n",
    "windows.vec": "\ufeff" + ("6 3\n" + TEXT).replace("\n", "\r\n"),
    "packed.txt.gz": TEXT,
    "blank lines.txt": "\n" + TEXT.replace("\n", "\n\n"),
    "tabs.txt": TEXT.replace("cat ", "cat\t"),
    "a number first.txt": "".join(ROWS[4:] + ROWS[:4]),
    "a word that ends in a number first.txt": "".join(ROWS[2:] + ROWS[:2]),
}


@pytest.fixture
def load(tmp_path):
    def load(name, content, wanted=(), **settings):
        data = content.encode() if isinstance(content, str) else content
        (tmp_path / name).write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
        return load_vectors(Vectors(file=str(tmp_path / name), **settings), wanted)

    return load


def distances(vectors):
    """What a turn to principal components leaves as it was."""
    return np.linalg.norm(vectors[:, None] - vectors, axis=-1)


@pytest.mark.parametrize("name", FILES)
def test_every_way_of_saving_gives_the_same_vectors(load, name):
    lexicon, table = load(name, FILES[name])
    found = table[np.ravel(lexicon.rows([*WORDS, "unheard"]))]
    assert table.shape == (1 + len(WORDS), 3)
    expected = np.vstack([TABLE, TABLE.mean(axis=0)])
    np.testing.assert_allclose(distances(found), distances(expected), atol=1e-5)


def test_the_empty_word_is_the_unknown_one(load):
    _, table = load("a.txt", "cat 1 0\n 1 5\ndog 1 1\n")
    np.testing.assert_allclose(distances(table)[UNKNOWN], [0, 5, 4], atol=1e-5)


def test_the_first_words_and_those_of_the_data_are_kept(load):
    lexicon, table = load("a.txt", "a 1 0\nb 2 1\nc 3 5\nd 4 0\n", ["C"], most_words=1, width=1)
    assert lexicon.rows(["a", "b", "C", "d"]) == [[1], [UNKNOWN], [2], [UNKNOWN]]
    assert table.shape == (3, 1)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"1 3\ncat " + np.array([1, -0.5, 0.3], np.float32).tobytes(), "binary file"),
        ("", "no vectors"),
        ("0 300\n", "no vectors"),
        ("cat\ndog\n", "line 1: expected a word and its numbers"),
        ("a 1 2\nb 1 2\nc 1\n", "line 3: expected a word and 2 numbers"),
        ("a 1 2\nb 1 2\nc 1 nan\n", "line 3: .*finite"),
        ("a  1  2\n", "line 1: .*one space"),
        ("2 2\na 1 2 3\nb 1 2 3\n", "line 1: .*width as 2"),
    ],
)
def test_a_fault_names_its_place(load, content, message):
    with pytest.raises(UserError, match=f"a.vec.*{message}"):
        load("a.vec", content)
