"""Gold tags and trees, from CoNLL-U and column files."""

import csv

import pytest

from jmt.config.layout import Layout
from jmt.corpus.gold_words import read_tags, read_trees
from jmt.corpus.sentence import MAX_WORDS, NO_HEAD, NO_LABEL
from jmt.errors import UserError

TREEBANK = """\
# sent_id = 1
1-2\tZoë's\t_\t_\t_\t_\t_\t_\t_\t_
1\tZoë\tZoë\tPROPN\tNNP\t_\t3\tnsubj\t_\t_
2\t's\tbe\tAUX\tVBZ\tTense=Pres\t3\tcop\t_\t_
2.1\tstill\t_\t_\t_\t_\t_\t_\t3:advmod\t_
3\t10 000\t10 000\tNUM\tCD\t_\t0\troot\t_\t_

# sent_id = 2
1\t#\t#\tSYM\tNN\t_\t0\troot\t_\t_

"""
COLUMNS = "#tag\tO\nNew York\tB-LOC\n\n#\tO\n\n"


def tagged(path, **layout):
    gold = read_tags(path, Layout(**layout), "task")
    return [list(zip(each.words, each.tags["task"], strict=True)) for each in gold.examples]


def tree(*heads):
    rows = (f"{n}\tw\t_\tX\tX\t_\t{head}\tdep\t_\t_\n" for n, head in enumerate(heads, start=1))
    return "".join(rows) + "\n"


@pytest.mark.parametrize("name", ["a.conllu", "A.CONLLU", "a.conllu.gz"])
def test_conllu_however_it_is_saved(write, resave, name):
    assert tagged(write(name, resave(TREEBANK))) == [
        [("Zoë", "PROPN"), ("'s", "AUX"), ("10 000", "NUM")],
        [("#", "SYM")],
    ]


@pytest.mark.parametrize("joint", ["\n", "\n\n\ufeff"])
def test_conllu_files_joined_carelessly(write, joint):
    joined = write("joined.conllu", TREEBANK.replace("\n\n#", joint + "#"))
    assert tagged(joined) == tagged(write("clean.conllu", TREEBANK))


@pytest.mark.parametrize("column", ["xpos", "XPOS", 5, -6])
def test_conllu_column_by_name_or_position(write, column):
    assert tagged(write("a.conllu", TREEBANK), column=column)[1] == [("#", "NN")]


def test_columns_after_the_tenth_may_vary_in_number(write):
    text = tree(0).replace("\n", "\tgo.01\tV\n", 1) + tree(0).replace("\n", "\tbe.01\n", 1)
    assert tagged(write("a.conllu", text), column=11) == [[("w", "go.01")], [("w", "be.01")]]


def test_missing_labels_are_counted_unless_mapped(write):
    path = write("a.conllu", TREEBANK)
    (sentence,), unlabelled = read_tags(path, Layout(column="feats"), "feats")
    assert sentence.tags == {"feats": [NO_LABEL, "Tense=Pres", NO_LABEL]}
    assert unlabelled == 3
    assert tagged(path, column="feats", label_map={"_": "none"})[1] == [("#", "none")]


@pytest.mark.parametrize("name", ["a.txt", "a.tsv", "a.txt.gz"])
def test_columns_however_they_are_saved(write, resave, name):
    assert tagged(write(name, resave(COLUMNS))) == [
        [("#tag", "O"), ("New York", "B-LOC")],
        [("#", "O")],
    ]


@pytest.mark.parametrize(
    ("text", "layout", "expected"),
    [
        ("10\u00a0000   CD  B-NP\n", {}, [("10\u00a0000", "B-NP")]),
        ("-DOCSTART- -X- O\n\nGo VB B-VP\n", {"column": 2}, [("Go", "VB")]),
        ("a\tX\t\nb\tY\t\n", {}, [("a", "X"), ("b", "Y")]),
        ("a\tX\nb\t\nc\t_\n", {}, [("a", "X"), ("b", NO_LABEL), ("c", "_")]),
        ("a X\nb Y\n", {"label_map": {"X": "", "Y": "Z"}}, [("a", NO_LABEL), ("b", "Z")]),
        ("a,X\n", {"delimiter": ","}, [("a", "X")]),
        (
            "# id = 1\n1\t#\tO\n2\tAda\tB-PER\t-\tme\n",
            {"comment": "# ", "text_column": 2, "column": 3},
            [("#", "O"), ("Ada", "B-PER")],
        ),
        (tree(0), {"format": "conllu"}, [("w", "X")]),
    ],
)
def test_column_layouts(write, text, layout, expected):
    assert tagged(write("a.txt", text), **layout) == [expected]


@pytest.mark.parametrize(
    ("name", "content", "layout", "message"),
    [
        ("a.txt", "New York B\na O\nb O\n", {}, "line 1: the row has 3"),
        ("a.txt", "a\tO\n\nNew York\nb\tO\n", {}, "line 3: the row has 1"),
        ("a.txt", "# a b\na O\nb O\n", {}, "line 1: .* set comment"),
        ("a.txt", "a N O\nb N\n", {"column": 3}, "line 2: the row has no column 3"),
        ("a.txt", "a O\n", {"column": 0}, "line 1: the row has no column 0"),
        ("a.txt", "a O\n", {"column": "ner"}, "no column names"),
        ("a.txt", "a\nb\n", {}, "line 1: expected a word and its label"),
        ("a.txt", "a\tO\n\tO\n", {}, "line 2: the word in column 1 is empty"),
        ("a.txt", "1 a O\n2 b O\n", {}, "numbers the words"),
        ("a.txt", b"a O\n\ncaf\xe9 O\n", {}, "line 3: .* UTF-8"),
        ("a.txt", "a O\n".encode("utf-16"), {}, "line 1: .* UTF-8"),
        ("a.txt", "a O\n\n" + "a O\n" * (MAX_WORDS + 1), {}, "line 3: .* 2,000 words"),
        ("a.txt", " \n", {}, "empty"),
        ("a.txt", "a O\n", {"label_map": {"O": ""}}, "none of its 1"),
        ("a.txt", "a O\n", {"format": "table"}, "format: table"),
        ("a.conllu", "# only a comment\n", {}, "empty"),
        ("a.conllu", "1\tword\n", {}, "line 1: the row has no column upos, only 2"),
        ("a.conllu", tree(0), {"column": "pos"}, "no column 'pos'.* upos, xpos"),
        ("a.conllu", tree(0).replace("\t", " "), {}, "line 1: .* tab"),
        ("a.conllu", tree(0, 1).replace("\tX", "", 1), {}, "line 1: the row has 9"),
        ("a.conllu", tree(0, 1).replace("2\t", "3\t"), {}, "line 2: expected the word id 2"),
        ("a.conllu", tree(*range(MAX_WORDS + 1)), {}, "line 1: .* 2,000 words"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_faults_name_their_place(write, name, content, layout, message):
    with pytest.raises(UserError, match=f"{name}.*{message}"):
        tagged(write(name, content), **layout)


def test_files_that_cannot_be_read(write, tmp_path):
    cut = write("cut.txt.gz", COLUMNS)
    cut.write_bytes(cut.read_bytes()[:-12])
    for path, cause in [(tmp_path / "no", "no such"), (tmp_path, "cannot be read"), (cut, "gzip")]:
        with pytest.raises(UserError, match=f"{path.name}: .*{cause}"):
            tagged(path)


def test_trees(write):
    (first, second), unlabelled = read_trees(write("a.conllu", TREEBANK), Layout())
    assert (first.heads, first.relations) == ([3, 3, 0], ["nsubj", "cop", "root"])
    assert second.tags == {"upos": ["SYM"], "xpos": ["NN"]}
    assert (first.line, second.line, first.source, unlabelled) == (1, 8, None, 0)


def test_conllx_may_have_eight_columns_and_several_roots(write):
    path = write("a.conll", tree(0, 0).replace("\t_\t_\n", "\n"))
    assert read_trees(path, Layout()).examples[0].heads == [0, 0]


def test_partial_trees(write):
    (sentence,), unlabelled = read_trees(write("a.conllu", tree("_") + tree(0, "_")), Layout())
    assert (sentence.heads, unlabelled) == ([0, NO_HEAD], 2)


@pytest.mark.parametrize(
    ("heads", "message"),
    [
        ((0, 3), "line 4: the head '3' is out of range"),
        ((0, -1), "line 4: the head '-1'"),
        (("root",), "line 3: the head 'root'"),
        ((0, 2), "line 4: .* cycle"),
        ((0, 3, 4, 3), "line 5: .* cycle"),
    ],
)
def test_impossible_trees(write, heads, message):
    with pytest.raises(UserError, match=message):
        read_trees(write("a.conllu", tree(0) + tree(*heads)), Layout())


@pytest.mark.parametrize(("name", "mark"), [("a.tsv", "\t"), ("a.csv", ","), ("a.csv", ";")])
@pytest.mark.parametrize(
    ("header", "keys"),
    [
        (None, {}),
        (["Word", "Tag"], {}),
        (["sana", "luokka"], {"text_column": "sana", "column": "luokka"}),
    ],
)
def test_tags_from_a_spreadsheet(tmp_path, name, mark, header, keys):
    rows = [["Hän", 'N;"obj"'], ['"', "P"], [",", ","], ["", ""], ["On", "V"]]
    with (tmp_path / name).open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, delimiter=mark).writerows([header, *rows] if header else rows)
    found = read_tags(tmp_path / name, Layout(**keys), "own").examples
    assert [each.words for each in found] == [["Hän", '"', ","], ["On"]]
    assert [each.tags["own"] for each in found] == [['N;"obj"', "P", ","], ["V"]]


def test_a_quotation_mark_as_both_word_and_lemma_quotes_nothing(tmp_path):
    (tmp_path / "a.tsv").write_text('"\t"\tP\n')
    (sentence,) = read_tags(tmp_path / "a.tsv", Layout(), "own").examples
    assert (sentence.words, sentence.tags["own"]) == (['"'], ["P"])
