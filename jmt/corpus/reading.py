"""Reading what is to be annotated: lazily, in flat memory, and without its gold columns."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Literal

from jmt.config.layout import Layout
from jmt.corpus import columns, conllu, metal
from jmt.corpus.block import Block
from jmt.corpus.files import check_length, extension, fault, is_conllu, read_lines, read_pieces
from jmt.corpus.headers import Wanted, text_headers
from jmt.corpus.sentence import Pair, Sentence
from jmt.corpus.tables import TABLE_EXTENSIONS, read_table
from jmt.corpus.tokenizer import split_text, split_words

InputKind = Literal["text", "lines", "conllu", "columns", "sentences", "pairs"]

_COLUMN_EXTENSIONS = (".conll", ".iob", ".iob2", ".bio")


def input_kind(path: Path | None, takes_pairs: bool = True) -> InputKind:
    """The kind of input that a file's extension stands for. Standard input is text."""
    suffix = extension(path)
    if is_conllu(path):
        return "conllu"
    if suffix in TABLE_EXTENSIONS:
        return "pairs" if takes_pairs else "sentences"
    return "columns" if suffix in _COLUMN_EXTENSIONS else "text"


def read_input(
    path: Path | None, kind: InputKind | None = None, layouts: Iterable[Layout] = ()
) -> Iterator[Sentence] | Iterator[Pair]:
    """Yield the examples of a file, or of standard input if ``path`` is None, as they arrive.

    Args:
        layouts: Those of training tables of this kind, whose headers a table may have too.
    """
    kind = kind or input_kind(path)
    match kind:
        case "text":
            return split_text(read_pieces(path))
        case "lines":
            return (split_sentence(line + "\n", path, number) for number, line in read_lines(path))
        case "conllu" | "columns":
            blocks = read_blocks(path, Layout.model_construct(format=kind))
            return (sentence for sentence, _ in blocks)
        case "sentences":
            return _read_sentences(path, Wanted(single=True, known_texts=text_headers(layouts)))
        case "pairs":
            return _read_pairs(path, Wanted(known_texts=text_headers(layouts)))


def split_sentence(text: str, path: Path | None, line: int) -> Sentence:
    """Split into words a text that its file gives as one sentence."""
    sentence = split_words(text)
    check_length(len(sentence.words), path, line)
    sentence.line = line
    return sentence


def read_blocks(path: Path | None, layout: Layout) -> Iterator[tuple[Sentence, Block]]:
    """Yield each sentence of input with a word on each row, and all its cells."""
    if layout.format == "conllu":
        blocks = conllu.read_blocks(path, layout.comment)
    elif layout.format == "metal":
        blocks = metal.read_blocks(path, layout.comment)
    else:
        blocks = _column_blocks(path, layout)
    for block in blocks:
        words = block.words(layout.text_column)
        yield Sentence(words, source=block.source or None, line=block.start), block


def _column_blocks(path: Path | None, layout: Layout) -> Iterator[Block]:
    delimiter = " "
    for index, lines in enumerate(columns.read_paragraphs(path, layout.comment)):
        if delimiter == " ":
            delimiter = layout.delimiter or columns.find_delimiter(lines)
        rows = columns.split_rows(lines, delimiter)
        if index == 0 and layout.text_column is None and columns.is_numbered(rows):
            raise fault(path, rows[0][0], "the first column numbers the words; use --input conllu")
        yield columns.to_block(rows, path)


def _read_sentences(path: Path | None, wanted: Wanted) -> Iterator[Sentence]:
    for line, (text,), _ in read_table(path, wanted).records:
        yield split_sentence(text, path, line)


def _read_pairs(path: Path | None, wanted: Wanted) -> Iterator[Pair]:
    for line, texts, _ in read_table(path, wanted).records:
        first, second = (split_sentence(text, path, line) for text in texts)
        yield Pair(first, second, line=line)
