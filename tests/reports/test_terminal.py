import subprocess
import sys

from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

from jmt.corpus.sentence import MAX_WORDS, NO_HEAD, Sentence
from jmt.reports.box_tree import draw_tree
from jmt.reports.terminal import render_example


@st.composite
def trees(draw):
    order = draw(st.permutations(range(draw(st.integers(1, 12)))))
    heads = [0] * len(order)
    for count, word in enumerate(order[1:], 1):
        heads[word] = draw(st.sampled_from(order[:count])) + 1
    return heads


def follow_lines(lines):
    """Read heads from a drawing as a person would: from each arrow to its lane's other end."""
    heads = []
    for row, line in enumerate(lines):
        if "◄" not in line:
            heads.append(0)
            continue
        lane = len(line.rstrip(" │")) - 1
        column = "".join(other[lane : lane + 1] or " " for other in lines)
        joints = range(column.rindex("╮", 0, row + 1), column.index("╯", row) + 1)
        (head,) = (at for at in joints if column[at] in "╮┤╯" and "◄" not in lines[at][:lane])
        heads.append(head + 1)
    return heads


def test_a_sentence_is_a_table_with_brackets_and_a_tree(sentence):
    assert render_example(sentence).splitlines() == [
        "#  word   pos  chunk  head  relation",
        "1  The    DT   ┌ NP      3  det       ◄╮",
        "2  old    JJ   │         3  amod      ◄┤",
        "3  dog    NN   └         4  nsubj     ─╯◄╮",
        "4  barks  VBZ  ─ VP      0  root      ───╯",
    ]


def test_a_pair_shows_only_predicted_columns_and_then_its_verdicts(pair):
    assert render_example(pair).split("\n\n") == [
        render_example(pair.first),
        "#  word\n1  Silence",
        "relatedness  2.25  (on a scale from 1 to 3)\nentailment   no    (no 90.0%, yes 10.0%)",
    ]


def test_a_sentence_has_its_labels_beneath():
    assert render_example(Sentence(["Hi"], labels={"mood": "calm"})).endswith("\n\nmood  calm")


def test_an_empty_sentence_shows_nothing():
    assert render_example(Sentence([], {"pos": []}, [], [])) == ""


@given(trees())
def test_any_tree_can_be_read_back_from_its_drawing(heads):
    assert follow_lines(draw_tree(heads).lines) == heads


def test_missing_heads_and_cycles_are_left_undrawn():
    assert draw_tree([NO_HEAD, 3, 2]).lines == ["", "", ""]


def test_wide_and_combining_characters_keep_columns_aligned():
    words = ["日本語", "e\u0301te\u0301", "🙂", "plain"]
    rows = render_example(Sentence(words, {"t": ["X"] * 4})).splitlines()
    assert len({cell_len(row) for row in rows}) == 1


def test_control_characters_are_spelled_out(unruly_pair):
    shown = render_example(unruly_pair)
    assert r"\x1b[2J\n\ud800" in shown
    assert shown.replace("\n", "").isprintable()


def test_the_deepest_tree_and_a_huge_word_stay_narrow():
    words = ["w" * 10_000, *["w"] * (MAX_WORDS - 1)]
    rows = render_example(Sentence(words, heads=list(range(MAX_WORDS)))).splitlines()
    assert max(map(len, rows)) <= 120
    assert "too deep" in rows[-1]


def test_importing_loads_no_tables_or_templates():
    check = "import sys, jmt.reports.terminal; assert not {'rich.table', 'jinja2'} & {*sys.modules}"
    subprocess.run([sys.executable, "-c", check], check=True)
