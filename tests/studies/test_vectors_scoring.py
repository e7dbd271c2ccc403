"""Scores, against gensim's own evaluation."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from gensim.models import KeyedVectors

from jmt.errors import UserError
from jmt.studies.vectors.folder import NGRAMS, RECORD, WORDS, write_vectors
from jmt.studies.vectors.questions import read_analogies, read_pairs, read_sets
from jmt.studies.vectors.scoring import score_vectors
from jmt.studies.vectors.spaces import read_spaces, read_words


def test_scores_are_gensims(tmp_path):
    generator = np.random.default_rng(0)
    words = [f"Word{number}" for number in range(9)]
    write_vectors(tmp_path / WORDS, words, generator.normal(size=(9, 4)).astype(np.float32))

    def draw(count):
        return generator.choice([*words, "unseen"], count, replace=False)

    pairs, analogies = tmp_path / "pairs", tmp_path / "analogies"
    pairs.write_text("".join("{}\t{}\t{}\n".format(*draw(2), own % 7) for own in range(25)))
    blocks = ("".join(" ".join(draw(4)) + "\n" for _ in range(500)) for _ in range(2))
    analogies.write_text(": family\n{}: gram1-plural\n{}".format(*blocks))

    rated, *kinds = score_vectors(tmp_path, read_sets([pairs], [analogies]))["words"].values()
    oracle = KeyedVectors.load_word2vec_format(tmp_path / WORDS, no_header=True)
    expected = oracle.evaluate_word_pairs(pairs, dummy4unknown=True)[1].statistic
    assert rated["spearman"] == pytest.approx(expected, abs=0.005)  # Ties may round apart.
    for own, section in zip(kinds, oracle.evaluate_word_analogies(analogies)[1][:2], strict=True):
        assert own["covered"] == len(section["correct"]) + len(section["incorrect"]) < 500
        assert own["accuracy"] == len(section["correct"]) / own["covered"] > 0


def test_ngrams_fill_in_for_subwords_but_stand_apart_in_the_papers_release(tmp_path):
    (tmp_path / WORDS).write_text("cat 1 0\nCat 9 9\n")
    (tmp_path / NGRAMS).write_text("3gram-#BEGIN#ca 0 2\n2gram-b#END# 4 0\n")
    apart = read_spaces(tmp_path, {"cab", "dog"})
    assert "cab" not in apart["words"]
    assert apart["n-grams"].known["cat"].tolist() == [0, 2]
    (tmp_path / RECORD).write_text('{"settings": {"method": "subword"}}')
    (joint,) = read_spaces(tmp_path, {"cab", "dog"}).values()
    assert np.allclose(
        joint.directions(["cat", "cab", "dog"]), [[1, 0], [0.8**0.5, 0.2**0.5], [0, 0]]
    )


def test_a_long_file_gives_its_first_words_and_the_wanted_ones(tmp_path):
    (tmp_path / WORDS).write_text("a 1\nb 2\nc 3\nd 4\n")
    assert [*read_words(tmp_path / WORDS, {"d"}, most=2)] == ["a", "b", "d"]


@pytest.mark.parametrize(
    "saved",
    [
        "Cat dog 7.5\nsun  moon 2\n",
        "\ufeffWord 1\tWord 2\tMean\r\ncat\tdog\t7.5\r\n\r\nsun\tmoon\t2\r\n",
        "# A note\ncat;dog;7,5\nsun;moon;2",
        'Word 1,Word 2,Human (mean)\n"cat","dog",7.5\nsun, moon, 2\n',
    ],
)
def test_pairs_as_people_save_them(saved, tmp_path):
    (tmp_path / "pairs").write_bytes(saved.encode())
    assert read_pairs(tmp_path / "pairs", "")[1:] == ([["cat", "dog"], ["sun", "moon"]], [7.5, 2])


@pytest.mark.parametrize(
    ("read", "saved", "message"),
    [
        (read_pairs, "a b 1\nc d high\n", "line 2: expected two words and a rating"),
        (read_pairs, "a b 1\nc d 1\n", "different ratings"),
        (read_analogies, ": one\na b c\n", "line 2: expected four words"),
        (read_analogies, "", "no analogies"),
    ],
)
def test_a_bad_set_is_refused(read, saved, message, tmp_path):
    (tmp_path / "set").write_text(saved)
    with pytest.raises(UserError, match=message):
        read(tmp_path / "set", "")


def test_the_published_tables_are_those_of_the_figures():
    script = Path(__file__).parents[2] / "benchmarks" / "vectors_tables.py"
    assert subprocess.run([sys.executable, script, "--check"], check=False).returncode == 0
