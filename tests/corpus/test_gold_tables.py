"""Gold labels and scores, from tables."""

import csv
import io

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from jmt.config.layout import Layout
from jmt.corpus.gold_tables import read_labels, read_scores
from jmt.corpus.sentence import MAX_WORDS
from jmt.errors import UserError

EXPECTED = [('He said "hi", twice', "Zoë waves", 4.5), ("Dogs run", "Cats nap; we sit", 1.0)]
TABLES = {
    "plain.tsv": "sentence_A\tsentence_B\trelatedness_score\n"
    'He said "hi", twice\tZoë waves\t4.5\nDogs run\tCats nap; we sit\t1\n',
    "quoted.txt": "Score\tPremise\tHypothesis\n"
    '4.5\t"He said ""hi"", twice"\tZoë waves\n1\t"Dogs run"\tCats nap; we sit\n',
    "plain.csv": "sentence2,sentence1,similarity\n"
    'Zoë waves,"He said ""hi"", twice",4.5\nCats nap; we sit,Dogs run,1.0\n',
    "spreadsheet.csv.gz": 'Pairs, "May";;;\n;;;\nSENTENCE A;Sentence B;Score;\n'
    '"He said ""hi"", twice";Zoë waves;4,500;\n;;;\nDogs run;"Cats nap; we sit";1;\n',
    "objects.jsonl": '{"premise": "He said \\"hi\\", twice", "hypothesis": "Zoë waves", '
    '"score": 4.5}\n\n{"score": "1", "hypothesis": "Cats nap; we sit", "premise": "Dogs run"}\n',
}
FRAGMENTS = st.sampled_from(['"', ",", ";", "é", "a b", '"\n"', "a\nb"])
HEADER = "sentence1\tsentence2\tscore\n"


def scored(path, **layout):
    examples = read_scores(path, Layout(**layout), "task").examples
    return [(*(side.text for side in each.sentences), each.scores["task"]) for each in examples]


@pytest.mark.parametrize("name", TABLES)
def test_tables_however_they_are_saved(write, resave, name):
    assert scored(write(name, resave(TABLES[name]))) == EXPECTED


@settings(derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(
    texts=st.lists(st.lists(FRAGMENTS, min_size=1).map("".join), min_size=1),
    delimiter=st.sampled_from("\t,;"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_what_a_spreadsheet_writes_is_read_back(write, texts, delimiter, quoting):
    rows = [(text, text, 1.0) for text in texts]
    saved = io.StringIO()
    csv.writer(saved, delimiter=delimiter, quoting=quoting).writerows([HEADER.split(), *rows])
    assert scored(write("a.csv", saved.getvalue())) == rows


def test_quotation_marks_are_text_in_an_unquoted_file(write):
    rows = [('"Whole"', "a", 1.0), ('"Opened', "b", 2.0), ('closed"', "c", 3.0)]
    text = HEADER + "".join(f"{first}\t{second}\t{score}\n" for first, second, score in rows)
    assert scored(write("a.tsv", text)) == rows


def test_headerless_rows_of_varying_width(write):
    path = write("a.csv", 'news\t2.5\t"A, b\tc\nweb\t1\td\te\tsource\n')
    layout = {"header": False, "column": 2, "text_column": 3, "second_column": 4}
    assert scored(path, **layout) == [('"A, b', "c", 2.5), ("d", "e", 1.0)]


def test_named_columns_comments_and_a_repeated_header(write):
    path = write("a.csv", "left,right,stars\n% note\na,b,1\nleft,right,stars\nc,d,2\n")
    layout = {"column": "Stars", "text_column": "left", "second_column": 2, "comment": "%"}
    assert scored(path, **layout) == [("a", "b", 1.0), ("c", "d", 2.0)]


def test_single_sentences_and_unlabelled_rows(write):
    path = write("a.csv", "text,label\nNo label,\nIt isn't bad.,good\nDisputed,-\n")
    (sentence,), unlabelled = read_labels(path, Layout(label_map={"-": ""}), "mood")
    assert sentence.words == ["It", "is", "n't", "bad", "."]
    assert (sentence.labels, sentence.line, unlabelled) == ({"mood": "good"}, 3, 2)


def test_json_labels_of_any_type(write):
    values = ["", ', "label": null', ', "label": NaN', ', "label": 0', ', "label": true']
    path = write("a.jsonl", "".join(f'{{"text": "a"{value}}}\n' for value in values))
    examples, unlabelled = read_labels(path, Layout(), "task")
    assert ([each.labels["task"] for each in examples], unlabelled) == (["0", "true"], 3)


def test_lookalike_labels_are_pointed_out(write, caplog):
    read_labels(write("a.csv", "text,label\na,GOOD\nb,bad\nc,Good.\n"), Layout(), "task")
    assert "line 4: 'Good.' and 'GOOD'" in caplog.text


@pytest.mark.parametrize(
    ("name", "text", "layout", "message"),
    [
        ("a.tsv", HEADER + "a\tb\t1\na\t2\n", {}, "line 3: the row has 2"),
        ("a.csv", "text,score\nWell, yes,1\n", {}, "line 2: the row has 3"),
        ("a.csv", 'text,score\n"Open,1\nb,2\n', {}, "line 2: not valid CSV"),
        ("a.tsv", HEADER + "a\tb\tnan\n", {}, "line 2: the score 'nan' is not a number"),
        ("a.tsv", HEADER + "a\tb\t1e999\n", {}, "line 2: .* not a number"),
        ("a.tsv", HEADER + "a\tb\t1,250\n", {}, "line 2: .* ambiguous"),
        ("a.tsv", HEADER + "a\t\t1\n", {}, "line 2: .* a sentence is empty"),
        ("a.tsv", HEADER + "a " * MAX_WORDS + "a\tb\t1\n", {}, "line 2: .* 2,000 words"),
        ("a.tsv", HEADER + "a\tb\t\n", {}, "none of its 1"),
        ("a.tsv", HEADER, {}, "empty"),
        ("a.tsv", "", {}, "empty"),
        ("a.tsv", "Title\ntext\tstars\na\t1\n", {}, "line 2: set column.* 'text', 'stars'"),
        ("a.csv", "left,right,score\n", {}, "line 1: .* 'left', 'right', 'score'.* text_column"),
        ("a.csv", "text,score,score\na,1,2\n", {}, "2 columns are named 'score'"),
        ("a.tsv", "a\t1\nb\t2\n", {"text_column": 1, "column": 2}, "set header: false"),
        ("a.tsv", "a\t1\n", {"header": False}, "positions"),
        ("a.csv", "a,b;1\n", {"header": False, "text_column": 1, "column": 2}, "set delimiter"),
        ("a.tsv", HEADER, {"delimiter": "\\t"}, "one character"),
        ("a.jsonl", '{"text": "a", "score": 1}\n{"text"\n', {}, "line 2: not valid JSON"),
        ("a.jsonl", "[1]\n", {}, "line 1: expected one JSON object"),
        ("a.jsonl", '{"text": ["a"], "score": 1}\n', {}, "line 1: 'text' must be a string"),
        ("a.jsonl", '{"text": "\\ud800", "score": 1}\n', {}, "line 1: .* surrogate"),
        ("a.jsonl", '{"text": "a", "stars": 1}\n', {}, "line 1: set column.* 'stars'"),
    ],
    ids=lambda value: str(value)[-24:],
)
def test_faults_name_their_place(write, name, text, layout, message):
    with pytest.raises(UserError, match=f"{name}.*{message}"):
        scored(write(name, text), **layout)
