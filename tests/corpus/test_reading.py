import io
import sys
from itertools import chain, islice, repeat
from pathlib import Path

import pytest

from jmt.corpus.reading import input_kind, read_input
from jmt.corpus.sentence import MAX_WORDS
from jmt.errors import UserError

KINDS = ["text", "lines", "conllu", "columns", "pairs"]


class Pipe(io.RawIOBase):
    """Gives one chunk a read, and fails where a real pipe would wait."""

    def __init__(self, chunks):
        self.chunks = iter(chunks)

    def readable(self):
        return True

    def readinto(self, buffer):
        chunk = next(self.chunks, None)
        assert chunk is not None, "waited for more input"
        buffer[: len(chunk)] = chunk
        return len(chunk)


@pytest.fixture
def pipe(monkeypatch):
    def pipe(chunks):
        stdin = io.TextIOWrapper(io.BufferedReader(Pipe(chunks)), encoding="ascii")
        monkeypatch.setattr(sys, "stdin", stdin)

    return pipe


def words(examples):
    return [sentence.words for example in examples for sentence in example.sentences]


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("a.conllu.gz", "conllu"),
        ("a.TSV", "pairs"),
        ("a.jsonl", "pairs"),
        ("a.iob2", "columns"),
        ("a.txt", "text"),
        ("a.gz", "text"),
    ],
)
def test_kind_follows_the_extension(name, kind):
    assert input_kind(Path(name)) == kind


@pytest.mark.parametrize("kind", KINDS)
def test_empty_input_gives_nothing(write, kind):
    assert list(read_input(write("empty", ""), kind)) == []


@pytest.mark.parametrize(
    ("kind", "arrived", "expected"),
    [
        ("text", "Zoë left\n\nWe", [["Zoë", "left"]]),
        ("lines", "Zoë left\n", [["Zoë", "left"]]),
        ("conllu", "1\tZoë\n2\tleft\n\n", [["Zoë", "left"]]),
        ("columns", "Zoë\nleft\n\n", [["Zoë", "left"]]),
        ("pairs", "Zoë left\tGone\n", [["Zoë", "left"], ["Gone"]]),
        ("pairs", "premise,hypothesis\nZoë left,Gone\n", [["Zoë", "left"], ["Gone"]]),
        ("pairs", '{"text_a": "Zoë left", "text_b": "Gone"}\n', [["Zoë", "left"], ["Gone"]]),
    ],
)
def test_what_has_arrived_is_yielded_without_waiting(pipe, kind, arrived, expected):
    pipe(bytes([byte]) for byte in arrived.encode())
    assert words(islice(read_input(None, kind), 1)) == expected
    assert not sys.stdin.closed


def test_an_endless_line_is_read_as_text(pipe):
    pipe(repeat(b"word " * 100))
    assert len(next(read_input(None)).words) == MAX_WORDS


@pytest.mark.parametrize(
    ("kind", "chunks", "message"),
    [
        ("lines", [b"a\n", b"a " * (MAX_WORDS + 1) + b"\n"], "line 2: .* 2,000 words"),
        ("lines", repeat(b"a " * 4000), "line 1: .* characters"),
        ("columns", chain([b"a\n\n"], repeat(b"a\n")), "line 3: .* 2,000 words"),
        ("conllu", [b"%d\ta\n" % n for n in range(1, MAX_WORDS + 2)], "line 1: .* 2,000 words"),
        ("pairs", [b"s1\ts2\n", b"a\t" + b"a " * (MAX_WORDS + 1) + b"\n"], "line 2: .* 2,000"),
        ("text", [b"a\nb\n", b"c\n\xff"], "line 4: .* UTF-8"),
        ("columns", [b"1\ta\n2\tb\n\n"], "line 1: .* --input conllu"),
        ("pairs", [b"left,right\n", b""], "line 1: .* 'left', 'right'"),
    ],
)
def test_faults_are_refused_at_once(pipe, kind, chunks, message):
    pipe(chunks)
    with pytest.raises(UserError, match=f"standard input, {message}"):
        list(read_input(None, kind))


@pytest.mark.parametrize("kind", ["text", "lines", "conllu", "columns", "pairs"])
@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("text", ["Dogs bark\n", "I\nran\n"])
def test_utf_16_without_a_mark_is_refused(tmp_path, kind, encoding, text):
    (tmp_path / "a").write_text(text, encoding=encoding)
    with pytest.raises(UserError, match=r"line 1: .* save the file as UTF-8"):
        list(read_input(tmp_path / "a", kind))


def test_offsets_count_untranslated_line_ends(write):
    text = "Zoë left.\r\n\r\nWe\r\nstayed.\r\n"
    sentences = list(read_input(write("a.txt.gz", "\ufeff" + text)))
    found = [[text[start:end] for start, end in sentence.offsets] for sentence in sentences]
    assert found == words(sentences) == [["Zoë", "left", "."], ["We", "stayed", "."]]


def test_one_sentence_for_each_line(write):
    path = write("a.txt", "Go! Now\r\n\r\n \r\nin\u2028here")
    assert words(read_input(path, "lines")) == [["Go", "!", "Now"], [], [], ["in", "here"]]


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.conllu", "1\ta\t_\tX\tX\t_\t9\tdep\t_\t_\n2\tb\n", [["a", "b"]]),
        ("a.conll", "-DOCSTART-\n\n#\tO\tO\nb\n\nNew York\n", [["#", "b"], ["New York"]]),
        ("a.csv", "score,sentence1,sentence2\nhigh,a,\n", [["a"], []]),
    ],
)
def test_gold_columns_are_never_read(write, resave, name, text, expected):
    examples = list(read_input(write(name, resave(text))))
    assert words(examples) == expected
    assert not any(example.scores or example.sentences[0].tags for example in examples)


def test_conll_x_is_not_taken_for_raw_text():
    assert input_kind(Path("test.conllx")) == "conllu"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("rows.csv", 'Label,Text\r\nx,"Dogs bark, often."\r\ny,Cats nap\r\n'),
        ("rows.jsonl", '{"text": "Dogs bark, often."}\n{"text": "Cats nap"}\n'),
    ],
)
def test_a_table_of_single_sentences(name, content, tmp_path):
    (tmp_path / name).write_text(content)
    sentences = read_input(tmp_path / name, input_kind(tmp_path / name, takes_pairs=False))
    assert [each.words for each in sentences] == [
        ["Dogs", "bark", ",", "often", "."],
        ["Cats", "nap"],
    ]


def test_conllu_plus_is_read_only_in_the_usual_order(tmp_path):
    path = tmp_path / "plus.conllu"
    path.write_text("# global.columns = ID FORM LEMMA\n1\tDogs\tdog\n")
    assert [sentence.words for sentence in read_input(path)] == [["Dogs"]]
    path.write_text("# global.columns = ID LEMMA FORM\n1\tdog\tDogs\n")
    with pytest.raises(UserError, match="line 1: the columns are not in CoNLL-U's order"):
        list(read_input(path))
