"""Metal's formats, frames, features and ``other_label``."""

import os
from pathlib import Path

import pytest

from jmt.config.layout import Layout
from jmt.corpus.gold_words import read_frames, read_tags, read_trees
from jmt.corpus.sentence import Frame
from jmt.errors import UserError

METAL = Layout(format="metal")
FULL = "Dogs NNS O A0 1 O x left\n#\t VBP O O 1 root -1 over\n\nGo\xa0on VB _ V 0\n"
CONLLU = (
    "1\tDogs\t_\tNOUN\t_\t_\t2\tnsubj\t_\t_\t_\tA0\t_\n"
    "2\tlike\t_\tVERB\t_\t_\t0\troot\t_\t_\tlike.01\tV\t_\n"
    "3\tnaps\t_\tNOUN\t_\t_\t2\tobj\t_\t_\tnap.01\tA1\tV\n\n"
    "1\tHi\t_\tINTJ\t_\t_\t0\troot\t_\t_\t_\t\n\n"
    "1\tSkipped\t_\tVERB\t_\t_\t0\troot\t_\t_\t\t\n"
)


def frames(path, predicate_column=None, **layout):
    gold = read_frames(path, Layout(**layout), "task", predicate_column)
    return [sentence.frames["task"] for sentence in gold.examples]


def test_each_sentence_of_a_metal_file_has_its_own_format(write, resave):
    path = write("a.txt", resave("a X\nb\tY\n\nc NN O Z\n\n" + FULL))
    found = [(each.words, each.tags["task"]) for each in read_tags(path, METAL, "task").examples]
    assert found == [
        (["a", "b"], ["X", "Y"]),
        (["c"], ["Z"]),
        (["Dogs", "#"], ["A0", "O"]),
        (["Dogs", "#"], ["O", "root"]),
        (["Go\xa0on"], ["V"]),
    ]


def test_metals_heads_count_from_0_and_no_number_is_the_root(write, resave):
    assert frames(write("a.txt", resave(FULL))) == [
        [Frame([2, 2], ["A0", "O"]), Frame([0, 0], ["O", "root"])],
        [Frame([1], ["V"])],
    ]


def test_a_conllu_tree_is_one_frame(write):
    path = write("a.conllu", CONLLU)
    assert frames(path)[0] == [Frame([2, 0, 2], ["nsubj", "root", "obj"])]
    assert frames(path, column="upos")[0] == [Frame([2, 0, 2], ["NOUN", "VERB", "NOUN"])]


def test_each_predicate_is_a_frame_and_sentences_without_one_are_left_out(write, resave):
    assert frames(write("a.conllu", resave(CONLLU)), 11, label_map={"V": "O"}) == [
        [Frame([2, 2, 2], ["A0", "O", "A1"]), Frame([3, 3, 3], ["O", "O", "O"])]
    ]


def test_universal_propositions_has_a_frame_for_each_predicate():
    path = Path(os.environ.get("JMT_DATA", "")) / "up-ewt" / "en_ewt-up-dev.conllu"
    if not path.is_file():
        pytest.skip("needs up-ewt in $JMT_DATA")
    rows = [line.split("\t") for line in path.read_text(encoding="utf-8").splitlines()]
    rows = [row for row in rows if row[0].isdigit()]
    found = [frame for sentence in frames(path, 11) for frame in sentence]
    assert [frame.predicate for frame in found] == [
        int(row[0]) for row in rows if row[10] not in ("", "_")
    ]
    arguments = sum(cell not in ("", "_") for row in rows for cell in row[11:])
    assert sum(label != "O" for frame in found for label in frame.labels) == arguments


def test_other_label_renames_what_is_not_mapped_but_labels_no_empty_cell(write):
    layout = Layout(column=11, label_map={"_": "O"}, other_label="B-P")
    examples, unlabelled = read_tags(write("a.conllu", CONLLU), layout, "task")
    assert [each.tags["task"] for each in examples] == [["O", "B-P", "B-P"], ["O"]]
    assert unlabelled == 1


def test_features_come_from_their_columns(write):
    layout = Layout(features={"tag": 2, "entity": -2})
    (sentence,) = read_tags(write("a.txt", "Rex NNP PER X\n"), layout, "task").examples
    assert sentence.features == {"tag": ["NNP"], "entity": ["PER"]}


READERS = {
    "tags": lambda path, layout: read_tags(path, layout, "task"),
    "trees": read_trees,
    "frames": lambda path, layout: read_frames(path, layout, "task", None),
    "predicates": lambda path, layout: read_frames(path, layout, "task", 11),
}


@pytest.mark.parametrize(
    ("reader", "name", "text", "layout", "column"),
    [
        ("tags", "a.txt", "a X\n", {}, 2),
        ("tags", "a.txt", "a X\n", {}, -1),
        ("tags", "a.txt", "a X Y\n", {"column": -2}, 2),
        ("tags", "a.txt", "a NN O X\n\nb Y\n", {"format": "metal"}, 2),
        ("tags", "a.conllu", CONLLU, {}, 4),
        ("tags", "a.conllu", CONLLU, {"column": 4}, "UPOS"),
        ("trees", "a.conllu", CONLLU, {}, "deprel"),
        ("trees", "a.conllu", CONLLU, {}, 7),
        ("frames", "a.conllu", CONLLU, {}, 8),
        ("frames", "a.txt", FULL, {}, 6),
        ("predicates", "a.conllu", CONLLU, {}, 13),
    ],
    ids=lambda value: str(value)[:12],
)
def test_labels_are_never_a_feature(write, reader, name, text, layout, column):
    with pytest.raises(UserError, match=r"line \d: .*holds the labels.*feature tag"):
        READERS[reader](write(name, text), Layout(**layout, features={"tag": column}))


@pytest.mark.parametrize(
    ("name", "text", "keys", "message"),
    [
        ("a.txt", "a N O X\n", {}, "line 1: .*a label and a head"),
        ("a.txt", "a N O X 0\nb N O X 2\n", {}, "line 2: the head 2 is out of range"),
        ("a.txt", "a N O X 0\nb N O X\n", {}, "line 2: the row has 4"),
        ("a.txt", FULL, {"column": 4}, "leave out column"),
        ("a.txt", FULL, {"predicate_column": 2}, "only CoNLL-U"),
        ("a.conllu", CONLLU, {"predicate_column": 11, "column": 12}, "leave out column"),
        ("a.conllu", CONLLU.replace("\t2\tobj", "\t_\tobj"), {}, "line 3: .*needs a head"),
        ("a.conllu", CONLLU.replace("\tA1\tV", "\tA1"), {"predicate_column": 11}, "line 3: .*13"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_fault_names_its_place(write, name, text, keys, message):
    with pytest.raises(UserError, match=f"{name}.*{message}"):
        frames(write(name, text), **keys)
