"""Reading column files: one word a line, with a blank line after each sentence."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from sys import intern

from jmt.config.layout import Layout
from jmt.corpus.block import Block
from jmt.corpus.delimited import split_line
from jmt.corpus.files import Line, check_length, extension, fault, read_lines
from jmt.corpus.positions import find_column

Row = tuple[int, tuple[str, ...]]
"""A line's number and its cells."""

_DOCUMENT_START = "-DOCSTART-"
_WORD_HEADERS = ("word", "words", "token", "tokens", "form")
_LABEL_HEADERS = ("label", "labels", "tag", "tags", "upos", "xpos", "ner", "chunk")


def read_paragraphs(
    path: Path | None, comment: str | None = None, delimiter: str | None = None
) -> Iterator[list[Line]]:
    """Yield the lines of each sentence. A spreadsheet's blank row is nothing but delimiters."""
    lines: list[Line] = []
    for number, line in read_lines(path, comment):
        if line.strip().strip(delimiter) and _DOCUMENT_START not in line:
            lines.append((number, line))
            check_length(len(lines), path, lines[0][0])
        elif lines:
            yield lines
            lines = []
    if lines:
        yield lines


def find_delimiter(lines: Iterable[Line]) -> str:
    """A tab if any line has one between two cells, and otherwise a space."""
    return "\t" if any("\t" in line.strip(" \t") for _, line in lines) else " "


def split_rows(lines: Iterable[Line], delimiter: str) -> list[Row]:
    """Cut lines into cells. Spaces may be repeated to align columns; no-break spaces never cut."""
    if delimiter == " ":
        return [
            (number, tuple(filter(None, line.strip("\t ").split(" ")))) for number, line in lines
        ]
    return [
        (number, tuple([cell.strip(" ") for cell in line.split(delimiter)]))
        for number, line in lines
    ]


def to_block(rows: Sequence[Row], path: Path | None) -> Block:
    return Block(path, rows[0][0], (), [cells for _, cells in rows], [line for line, _ in rows])


def is_numbered(rows: Sequence[Row]) -> bool:
    """Whether the first of several columns counts 1, 2, 3, ... below any ``#`` lines."""
    ids = [cells[0] for _, cells in rows if len(cells) > 1 and not cells[0].startswith("#")]
    return len(ids) > 1 and ids == [str(number) for number in range(1, len(ids) + 1)]


def read_whole(path: Path, delimiter: str | None, comment: str | None) -> list[list[Row]]:
    """The rows of every sentence, cut by one delimiter for the whole file."""
    delimiter = delimiter or _find_separator(path)
    paragraphs = list(read_paragraphs(path, comment, delimiter))
    delimiter = delimiter or find_delimiter(chain(*paragraphs))
    split = _split_quoted if _is_quoted(chain(*paragraphs), delimiter) else split_rows
    return [
        [(line, tuple(map(intern, cells))) for line, cells in split(lines, delimiter)]
        for lines in paragraphs
    ]


def take_header(sentences: list[list[Row]], layout: Layout, path: Path) -> Layout:
    """Remove the first row if it names the columns, and give the layout's names as positions."""
    line, names = sentences[0][0]
    given = {"column": layout.column, "text_column": layout.text_column}
    named = {key: name for key, name in given.items() if isinstance(name, str)}
    is_usual = names[0].lower() in _WORD_HEADERS and names[-1].lower() in _LABEL_HEADERS
    if not (layout.header and (named or is_usual)):
        return layout
    positions = {}
    for key, name in named.items():
        if (index := find_column(name, names)) is None:
            cause = f"a column file has no column names, unless its first row has {name!r}"
            raise fault(path, line, f"{cause}; give positions, or set format: conllu")
        positions[key] = index + 1
    sentences[:1] = filter(None, [sentences[0][1:]])
    return layout.model_copy(update=positions)


def _find_separator(path: Path) -> str | None:
    """In a ``.csv`` file, the mark that is on every line."""
    if extension(path) != ".csv":
        return None
    lines = [line for _, line in read_lines(path) if line.strip()]
    return next((mark for mark in "\t;," if all(mark in line for line in lines)), None)


def _is_quoted(lines: Iterable[Line], delimiter: str) -> bool:
    """Whether there are quotation marks, and each is where a spreadsheet would have put it."""
    mark = re.escape(delimiter)
    cell = f'(?:"(?:[^"\\t]|"")++"|[^"{mark}]*+)'  # Around a tab, they are two cells.
    marked = [line for _, line in lines if '"' in line]
    is_written_so = re.compile(f"{cell}(?:{mark}{cell})*+").fullmatch
    return bool(marked) and delimiter in ("\t", ";", ",") and all(map(is_written_so, marked))


def _split_quoted(lines: Iterable[Line], delimiter: str) -> list[Row]:
    return [(number, tuple(split_line(line, delimiter))) for number, line in lines]


def find_last_column(rows: Sequence[Row], path: Path) -> int:
    """The position of the last column in use, which all rows must agree on."""
    widths = Counter(len(cells) for _, cells in rows)
    width = max(widths, key=lambda width: (widths[width], width))
    for line, cells in rows:
        if len(cells) < width or any(cells[width:]):
            cause = f"the row has {len(cells)} column(s) where the others have {width}"
            if cells[0].startswith("#"):
                cause += '; if it is a comment, set comment: "# "'
            raise fault(path, line, cause)
    while width > 2 and not any(cells[width - 1] for _, cells in rows):
        width -= 1
    if width == 1:
        cause = "expected a word and its label, separated by a tab or spaces"
        raise fault(path, rows[0][0], cause)
    return width
