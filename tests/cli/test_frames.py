"""Frames and given features on the command line."""

import io
import json

import pytest
from udtools.validator import Validator

import jmt
from jmt.errors import UserError
from jmt.inference.given import read_for

TEXT = "dogs see cats owls help mice"
SECOND_ROLES = ["O", "O", "O", "A0", "O", "A2"]


@pytest.fixture
def shown(cli, supplied_folder):
    def shown(output):
        status, out, _ = cli(
            "predict", "--model", supplied_folder, "--text", TEXT, "--output", output
        )
        assert status == 0
        return out

    return shown


def test_jsonl_has_each_frame(shown):
    frames = json.loads(shown("jsonl"))["frames"]
    assert [frame["heads"] for frame in frames["roles"]] == [[2] * 6, [5] * 6]
    assert frames["roles"][1]["labels"] == SECOND_ROLES
    assert all(0 < value <= 1 for value in frames["links"][0]["confidences"])


def test_the_table_has_a_column_for_each_frame(shown):
    header, *rows = shown("table").strip("\n").splitlines()
    start = header.index("roles-5")
    assert {"links", "roles-2"} < set(header.split())
    assert [row[start:].split()[0] for row in rows] == SECOND_ROLES


def test_the_page_has_a_row_for_each_frame(shown):
    page = shown("html")
    assert all(text in page for text in ("roles-2: A1", "roles-5: A2", "links: conj"))


def test_conllu_has_frames_in_misc_and_stays_valid(shown):
    out, report = shown("conllu"), io.StringIO()
    state = Validator(lang="ud", level=2, output=report).validate_file_handle(io.StringIO(out))
    assert state.passed(), report.getvalue()
    notes = [line.split("\t")[9].split("|") for line in out.splitlines() if "\t" in line]
    assert [dict(note.split("=") for note in row)["Roles5"] for row in notes] == SECOND_ROLES


def test_heads_and_features_come_from_the_columns_and_labels_do_not(cli, given_folder):
    rows = "owls\tNOUN O A1 1\nhelp VERB\tO A1 1\nmice NOUN O _ 1\n\nowls NOUN O\n"
    arguments = ["--model", given_folder, "--input", "columns", "--output", "jsonl"]
    status, out, _ = cli("predict", *arguments, stdin=rows)
    (frame,), no_frames = (json.loads(line)["frames"]["roles"] for line in out.splitlines())
    assert (status, frame["heads"], frame["labels"]) == (0, [2, 2, 2], ["A0", "O", "A2"])
    assert no_frames == []


@pytest.mark.parametrize(
    ("arguments", "stdin", "message"),
    [
        (["--text", TEXT], "", "roles reads more than words, so it needs --input columns"),
        ([], TEXT, "--input columns"),
        (["--input", "columns"], "owls\n", "line 1: the row has no column 2"),
        (["--input", "columns"], "owls A0\n", "line 1: two columns are a word and a label"),
        (["--input", "columns"], "owls NOUN O A0\n", "line 1: expected a word, its tag"),
    ],
)
def test_input_that_lacks_them_is_refused(refusal, given_folder, arguments, stdin, message):
    assert message in refusal("predict", "--model", given_folder, *arguments, stdin=stdin)


def test_the_other_tasks_need_only_words(cli, given_folder):
    status, out, _ = cli("predict", "--model", given_folder, "--task", "upos", stdin=TEXT)
    assert status == 0 and "VERB" in out


@pytest.fixture
def read_as(given_folder, tmp_path):
    """Read a text for a ``roles`` whose training files had another layout."""

    def read_as(text, kind, **layout):
        model = jmt.load(given_folder)
        task = model.blueprint.tasks["roles"]
        task.settings = task.settings.model_copy(update=layout)
        (tmp_path / "in").write_text(text)
        return list(read_for(model.plan(None, False, of_pairs=False), tmp_path / "in", kind))

    return read_as


def test_conllu_gives_a_tree_or_predicates(read_as):
    text = "1\towls\t_\tNOUN\t_\t_\t2\t_\t_\t_\t_\n2\tsee\t_\tVERB\t_\t_\t0\t_\t_\t_\tsee.01\n"
    for column, heads in ((None, [2, 0]), (11, [2, 2])):
        layout = {"format": "conllu", "features": {"tag": "upos"}, "predicate_column": column}
        (sentence,) = read_as(text, "conllu", **layout)
        assert sentence.features == {"tag": ["NOUN", "VERB"]}
        assert [frame.heads for frame in sentence.frames["roles"]] == [heads]


def test_the_layout_of_the_training_files_holds(read_as):
    layout = {"text_column": 3, "comment": "%", "features": {"tag": 1}}
    (sentence,) = read_as("% a remark\nNOUN x owls _ 0\n", "columns", **layout)
    assert (sentence.words, sentence.features) == (["owls"], {"tag": ["NOUN"]})
    with pytest.raises(UserError, match="feature tag came from no file's column"):
        read_as("", "columns", features={})
