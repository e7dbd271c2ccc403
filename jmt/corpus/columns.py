"""Reading column files: one word a line, with a blank line after each sentence."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from sys import intern

from jmt.corpus.block import Block
from jmt.corpus.files import Line, check_length, fault, read_lines

Row = tuple[int, tuple[str, ...]]
"""A line's number and its cells."""

_DOCUMENT_START = "-DOCSTART-"


def read_paragraphs(path: Path | None, comment: str | None = None) -> Iterator[list[Line]]:
    """Yield the lines of each sentence."""
    lines: list[Line] = []
    for number, line in read_lines(path, comment):
        if line.strip() and _DOCUMENT_START not in line:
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
    paragraphs = list(read_paragraphs(path, comment))
    delimiter = delimiter or find_delimiter(line for lines in paragraphs for line in lines)
    return [
        [(line, tuple(map(intern, cells))) for line, cells in split_rows(lines, delimiter)]
        for lines in paragraphs
    ]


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
