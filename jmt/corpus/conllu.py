"""Reading CoNLL-U, and CoNLL-X, which has the same columns up to the eighth."""

import re
from collections.abc import Iterator
from pathlib import Path

from jmt.corpus.block import Block
from jmt.corpus.files import check_length, fault, read_lines
from jmt.corpus.sentence import NO_HEAD

COLUMNS = ("id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc")
ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC = range(len(COLUMNS))
MISSING = "_"

_NON_WORD_ID = re.compile(r"\d+[-.]\d+")
_DECLARATION = re.compile(r"#\s*global\.columns\s*=(.*)")
_FIRST_ID = re.compile(r"1|1-\d+|0\.1")


def read_blocks(path: Path | None, comment: str | None = None) -> Iterator[Block]:
    """Yield sentences, each ended by a blank line or by ids that start again."""
    block = None
    comments: list[tuple[int, str]] = []
    for number, line in read_lines(path, comment):
        text = line.strip()
        if text.startswith("#"):
            _check_declared_columns(text, path, number)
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
            block = Block(path, comments[0][0] if comments else number, COLUMNS)
        if comments:
            block.source += [held for _, held in comments]
            comments.clear()
        block.source.append(line)
        _add_row(block, row, number)
    if block and block.rows:
        yield block


def read_heads(block: Block) -> list[int]:
    """Each word's head, or ``NO_HEAD`` where none is given."""
    heads = []
    for line, cell in zip(block.lines, block.column("head"), strict=True):
        if cell in (MISSING, ""):
            heads.append(NO_HEAD)
        elif cell.isdecimal() and int(cell) <= len(block.rows):
            heads.append(int(cell))
        else:
            cause = f"the head {cell!r} is out of range: expected 0 to {len(block.rows)}"
            raise fault(block.path, line, cause)
    return heads


def _check_declared_columns(comment: str, path: Path | None, line: int) -> None:
    """CoNLL-U Plus may put its columns in any order."""
    if found := _DECLARATION.match(comment):
        names = found[1].lower().split()[: len(COLUMNS)]
        if tuple(names) != COLUMNS[: len(names)]:
            cause = "the columns are not in CoNLL-U's order; reorder them, or read it as columns"
            raise fault(path, line, cause)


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
