"""Cutting the lines of a tab-, comma- or semicolon-separated table into cells."""

import csv
import re
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from jmt.corpus.files import Line, fault

Cells = tuple[int, list[str]]
"""The number of a row's first line, and its cells."""

# A quoted cell may hold tabs or line breaks. One with both is two stray marks in different rows.
_CELL = r'(?:"(?:[^"\n]|"")*+" *|"(?:[^"\t]|"")*+" *|[^"\t\n]*+)'
_WELL_QUOTED = re.compile(rf"{_CELL}(?:[\t\n]{_CELL})*+")
_LOOK_AHEAD_LINES = 10_000


def split_line(line: str, delimiter: str) -> list[str]:
    """The cells of a line that may not be a row at all, such as a title."""
    if delimiter == "\t" and not _WELL_QUOTED.fullmatch(line):
        return [cell.strip() for cell in line.split(delimiter)]
    try:
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    except csv.Error:
        cells = [line]
    return [cell.strip() for cell in cells]


def split_lines(lines: Iterator[Line], delimiter: str, path: Path | None) -> Iterator[Cells]:
    """Yield the rows that have anything in them."""
    rows = _split_at_tabs(lines, path) if delimiter == "\t" else _split_csv(lines, delimiter, path)
    for number, cells in rows:
        cells = [cell.strip() for cell in cells]
        if any(cells):
            yield number, cells


def _split_at_tabs(lines: Iterator[Line], path: Path | None) -> Iterator[Cells]:
    """Spreadsheets quote cells as in CSV; in most corpora a quotation mark is just text.

    One mark that no spreadsheet would have written shows that the file is of the second kind.
    """
    ahead = list(islice(lines, _LOOK_AHEAD_LINES)) if path and path.is_file() else []
    quoted = all(_WELL_QUOTED.fullmatch(line) for _, line in ahead)
    if not quoted and _WELL_QUOTED.fullmatch("\n".join(line for _, line in ahead)):
        yield from _split_csv(chain(ahead, lines), "\t", path)  # Some cell holds a line break.
        return
    for number, line in chain(ahead, lines):
        quoted = quoted and bool(_WELL_QUOTED.fullmatch(line))
        yield number, split_line(line, "\t") if quoted else line.split("\t")


def _split_csv(lines: Iterator[Line], delimiter: str, path: Path | None) -> Iterator[Cells]:
    numbers: list[int] = []

    def texts() -> Iterator[str]:
        for number, line in lines:
            numbers.append(number)
            yield line.rstrip(" " if delimiter == "\t" else " \t") + "\n"

    try:
        for cells in csv.reader(texts(), delimiter=delimiter, skipinitialspace=True, strict=True):
            yield numbers[0], cells
            numbers.clear()
    except csv.Error as error:
        advice = 'put the whole cell in quotation marks and double those inside it ("")'
        raise fault(path, numbers[0], f"not valid CSV ({error}); {advice}") from None
