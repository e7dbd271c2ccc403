"""The readers on the published corpora, where ``JMT_DATA`` has them."""

import os

import pytest

from jmt.config.layout import Layout
from jmt.corpus.catalogue import find_corpus
from jmt.corpus.gold_tables import read_labels, read_scores
from jmt.corpus.gold_words import read_tags, read_trees
from jmt.corpus.reading import read_input
from jmt.corpus.writing import to_conllu

STSB = Layout(header=False, delimiter="\t", column=5, text_column=6, second_column=7)
UNER = Layout(comment="# ", text_column=2, column=3)


def splits(name):
    corpus = find_corpus(name)
    if not (os.environ.get("JMT_DATA") and corpus.on_disk):
        pytest.skip(f"{name} is not in JMT_DATA")
    corpus.fetch()
    return corpus.splits


@pytest.mark.parametrize(
    ("name", "read", "layout", "sizes"),
    [
        ("conll2000", read_tags, Layout(), [8936, 2012]),
        ("twpos", read_tags, Layout(), [1000, 327, 500]),
        ("wnut17", read_tags, Layout(), [3394, 1009, 1287]),
        ("uner-ewt", read_tags, UNER, [12543, 2001, 2077]),
        ("pmb", read_tags, Layout(comment="#", column=5), [7745, 1174, 1053]),
        ("streusle", read_tags, Layout(text_column=2, column=8, label_map={"": "O"}), [3812]),
        ("sick", read_labels, Layout(), [4500, 500, 4927]),
        ("sick", read_scores, Layout(), [4500, 500, 4927]),
        ("stsb", read_scores, STSB, [5749, 1500, 1379]),
    ],
)
def test_published_sizes(name, read, layout, sizes):
    golds = (read(path, layout, "task") for path in splits(name).values())
    assert [(len(gold.examples), gold.unlabelled) for gold in golds] == [(n, 0) for n in sizes]


@pytest.mark.parametrize(
    ("name", "sizes"),
    [
        ("wordsim", [2034, 353, 999]),
        ("analogy", [14 + 19544]),
        ("tsvetkov-metaphor", [884, 879, 100, 100]),
        ("mcrae", [1 + 7259]),
    ],
)
def test_the_lists_that_studies_read_have_their_published_lengths(name, sizes):
    files = (path.read_bytes().splitlines() for path in splits(name).values())
    assert [sum(bool(line.strip()) for line in lines) for lines in files] == sizes


@pytest.mark.parametrize(
    ("name", "size"),
    [
        ("ud-english-ewt", 2077),
        ("ud-english-pud", 1000),
        ("ud-tamil-ttb", 120),
        ("ud-wolof-wtb", 470),
    ],
)
def test_a_treebank_is_written_back_byte_for_byte(name, size):
    path = splits(name)["test"]
    gold = read_trees(path, Layout()).examples
    assert len(gold) == size
    written = ""
    for sentence, tree in zip(read_input(path), gold, strict=True):
        sentence.tags, sentence.heads, sentence.relations = tree.tags, tree.heads, tree.relations
        written += to_conllu(sentence, 1, {"upos": "upos", "xpos": "xpos"})
    assert written.encode() == path.read_bytes()
