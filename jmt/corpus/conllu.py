"""Reading CoNLL-U, and CoNLL-X, which has the same columns up to the eighth."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from jmt.corpus.files import check_length, fault, read_lines
from jmt.corpus.positions import find_column, find_position

COLUMNS = ("id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc")
ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC = range(len(COLUMNS))
MISSING = "_"

_NON_WORD_ID = re.compile(r"\d+[-.]\d+")
_FIRST_ID = re.compile(r"1|1-\d+|0\.1")


@dataclass(slots=True)
class Block:
    """One sentence of a file.

    Attributes:
        source: All its lines: comments, words, ranges and empty nodes.
        rows: The cells of each word.
        lines: The number of each word's line.
    """

    path: Path | None
    start: int
    source: list[str] = field(default_factory=list)
    rows: list[list[str]] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)

    def column(self, column: int | str) -> list[str]:
        """Each word's cell in the column with this name or position."""
        position = column if isinstance(column, int) else self._position(column)
        cells = []
        for line, row in zip(self.lines, self.rows, strict=True):
            index = find_position(position, len(row))
            if index is None:
                cause = f"the row has {len(row)} columns, so column {column} is missing"
                raise fault(self.path, line, cause)
            cells.append(row[index].strip(" "))
        return cells

    def _position(self, name: str) -> int:
        index = find_column(name, COLUMNS)
        if index is None:
            cause = f"CoNLL-U has no column {name!r}; give a position or one of "
            raise fault(self.path, None, cause + ", ".join(COLUMNS))
        return index + 1


def read_blocks(path: Path | None, comment: str | None = None) -> Iterator[Block]:
    """Yield sentences, each ended by a blank line or by ids that start again."""
    block = None
    comments: list[tuple[int, str]] = []
    for number, line in read_lines(path, comment):
        text = line.strip()
        if text.startswith("#"):
            comments.append((number, line.lstrip()))
            continue
        line = line.lstrip(" ")
        row = line.split("\t")
        if block and block.rows and (not text or _FIRST_ID.fullmatch(row[ID])):
            yield block
            block = None
        if not text:
            continue
        if block is None:
            block = Block(path, start=comments[0][0] if comments else number)
        if comments:
            block.source += [held for _, held in comments]
            comments.clear()
        block.source.append(line)
        _add_row(block, row, number)
    if block and block.rows:
        yield block


def _add_row(block: Block, row: list[str], line: int) -> None:
    if len(row) <= FORM:
        raise fault(block.path, line, "expected an id and a word, separated by a tab")
    expected = len(block.rows) + 1
    if row[ID] != str(expected):
        if _NON_WORD_ID.fullmatch(row[ID]):
            return
        raise fault(block.path, line, f"expected the word id {expected}, found {row[ID]!r}")
    if not row[FORM].strip(" "):
        raise fault(block.path, line, "the word is empty")
    check_length(expected, block.path, block.start)
    block.rows.append(row)
    block.lines.append(line)
