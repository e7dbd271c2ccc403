"""Reading tables of sentences or pairs: TSV, CSV and JSON Lines."""

import json
import re
from collections.abc import Iterator
from itertools import chain, dropwhile, islice
from pathlib import Path
from typing import NamedTuple

from jmt.corpus.delimited import split_line, split_lines
from jmt.corpus.files import SURROGATE, Line, extension, fault, read_lines
from jmt.corpus.headers import ColumnError, Wanted

JSON_EXTENSIONS = (".jsonl", ".ndjson")
TABLE_EXTENSIONS = (".tsv", ".csv", *JSON_EXTENSIONS)

NUMBER = re.compile(r"[-+]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][-+]?[0-9]+)?")

_DELIMITERS = ("\t", ",", ";", "|")
_MAX_TITLE_LINES = 50
_JSON_CONSTANTS = {"NaN": None, "Infinity": "Infinity", "-Infinity": "-Infinity"}


class Record(NamedTuple):
    """A row's one or two sentences, and its label or score as written (empty if it has none)."""

    line: int
    texts: list[str]
    value: str


class Table(NamedTuple):
    """Rows that are read on demand, and the delimiter if there is one."""

    records: Iterator[Record]
    delimiter: str | None = None


class _FirstRow(NamedTuple):
    line: Line
    delimiter: str
    cells: list[str]


def read_table(
    path: Path | None,
    wanted: Wanted,
    *,
    header: bool = True,
    delimiter: str | None = None,
    comment: str | None = None,
) -> Table:
    """Find a table's format and columns, reading no further than its first row to do so."""
    lines = dropwhile(lambda line: not line[1].strip(), read_lines(path, comment))
    opening = next(lines, None)
    if opening is None:
        return Table(iter(()))
    rest = chain([opening], lines)
    if extension(path) in JSON_EXTENSIONS or opening[1].lstrip().startswith('{"'):
        return Table(_read_json_lines(rest, wanted, path))
    if wanted.is_any_pair and _is_bare_pair(opening[1], wanted):
        wanted, header = Wanted(first=1, second=2), False
    if not header and not (isinstance(wanted.first, int) and not isinstance(wanted.value, str)):
        raise fault(path, None, "with header: false, give text_column and column as positions")
    if delimiter is not None and len(delimiter) != 1:
        cause = f'delimiter must be one character, not {delimiter!r}; a tab is "\\t"'
        raise fault(path, None, cause + " in double quotes")
    first = _find_first_row(rest, wanted, (delimiter,) if delimiter else _DELIMITERS, header, path)
    if not header:
        rest = chain([first.line], rest)
    return Table(_read_delimited(rest, first, wanted, header, path), first.delimiter)


def _is_bare_pair(line: str, wanted: Wanted) -> bool:
    """Whether a line is two sentences with a tab between them, and not a header."""
    cells = split_line(line, "\t")
    is_pair = len(cells) == 2 and all(cells) and any(" " in cell for cell in cells)
    return is_pair and _objection(cells, wanted, header=True) is not None


def _find_first_row(
    lines: Iterator[Line],
    wanted: Wanted,
    delimiters: tuple[str, ...],
    header: bool,
    path: Path | None,
) -> _FirstRow:
    """The first line that some delimiter cuts into the wanted columns. Titles come before it."""
    tried: list[_FirstRow] = []
    for line in islice(lines, _MAX_TITLE_LINES if header else 1):
        cuts = [_FirstRow(line, each, split_line(line[1], each)) for each in delimiters]
        fitting = [cut for cut in cuts if not _objection(cut.cells, wanted, header)]
        if len(fitting) > 1 and fitting[0].delimiter != "\t":
            choices = " or ".join(repr(cut.delimiter) for cut in fitting)
            raise fault(path, line[0], f"the delimiter could be {choices}; set delimiter")
        if fitting:
            return fitting[0]
        tried += cuts
    likeliest = _likeliest_header(tried)
    raise fault(path, likeliest.line[0], str(_objection(likeliest.cells, wanted, header)))


def _likeliest_header(cuts: list[_FirstRow]) -> _FirstRow:
    """The first row of the commonest shape, not counting lines that stay in one piece."""
    shapes = [(cut.delimiter, len(cut.cells)) for cut in cuts]
    rows = [cut for cut in cuts if sum(map(bool, cut.cells)) > 1] or cuts
    return max(rows, key=lambda cut: shapes.count((cut.delimiter, len(cut.cells))))


def _objection(cells: list[str], wanted: Wanted, header: bool) -> str | None:
    """Why these cells cannot be the table's first row, if they cannot."""
    try:
        texts, value = wanted.find_texts(cells), wanted.find_value(cells)
    except ColumnError as error:
        return str(error)
    is_title = sum(map(bool, cells)) < len({*texts, value} - {None})
    numbers = [index for index, cell in enumerate(cells) if NUMBER.fullmatch(cell)]
    is_data = isinstance(wanted.value, int) and value in numbers and texts[0] not in numbers
    if header and (is_title or is_data):
        return "expected a header that names the columns; if there is none, set header: false"
    return None


def _read_delimited(
    lines: Iterator[Line], first: _FirstRow, wanted: Wanted, header: bool, path: Path | None
) -> Iterator[Record]:
    texts, value = wanted.find_texts(first.cells), wanted.find_value(first.cells)
    needed = 1 + max(*texts, value or 0)
    if header:
        least = max(needed, *(index + 1 for index, name in enumerate(first.cells) if name))
    else:
        least = needed if first.delimiter == "\t" else len(first.cells)
    may_be_wider = not header and first.delimiter == "\t"
    for line, cells in split_lines(lines, first.delimiter, path):
        if header and cells == first.cells:
            continue
        if len(cells) < least or (not may_be_wider and any(cells[len(first.cells) :])):
            cause = f"the row has {len(cells)} column(s) where line {first.line[0]} has "
            raise fault(path, line, cause + str(len(first.cells)))
        yield Record(line, [cells[i] for i in texts], "" if value is None else cells[value])


def _read_json_lines(lines: Iterator[Line], wanted: Wanted, path: Path | None) -> Iterator[Record]:
    """An object may leave out its label, but not every object may."""
    never_labelled = None
    any_labelled = False
    for number, line in lines:
        if not line.strip():
            continue
        row = _parse_object(line, path, number)
        names = list(row)
        try:
            texts = [_as_text(row, names[i], path, number) for i in wanted.find_texts(names)]
        except ColumnError as error:
            raise fault(path, number, str(error)) from None
        try:
            index = wanted.find_value(names)
            any_labelled = True
        except ColumnError as error:
            index = None
            never_labelled = never_labelled or fault(path, number, str(error))
        value = "" if index is None else _as_text(row, names[index], path, number)
        yield Record(number, texts, value)
    if never_labelled and not any_labelled:
        raise never_labelled


def _parse_object(line: str, path: Path | None, number: int) -> dict[str, object]:
    try:
        row = json.loads(line, parse_int=str, parse_float=str, parse_constant=_JSON_CONSTANTS.get)
    except (json.JSONDecodeError, RecursionError) as error:
        cause = f"not valid JSON ({getattr(error, 'msg', error)}); expected one object a line"
        raise fault(path, number, cause) from None
    if not isinstance(row, dict):
        raise fault(path, number, "expected one JSON object a line")
    return row


def _as_text(row: dict[str, object], key: str, path: Path | None, line: int) -> str:
    match row[key]:
        case None:
            return ""
        case bool(truth):
            return json.dumps(truth)
        case str(text) if SURROGATE.search(text):
            raise fault(path, line, f"{key!r} holds half of a surrogate pair, which is not text")
        case str(text):
            return text.strip()
    raise fault(path, line, f"{key!r} must be a string or a number")
