"""Reading Metal's column files, in which each sentence's first row sets its layout.

=======  =============================================================================
Columns  Layout
=======  =============================================================================
2        word, label
4        word, part of speech, entity, label
5 on     word, part of speech, entity, then a label and a head for each of some frames
=======  =============================================================================
"""

from collections.abc import Iterator
from pathlib import Path

from jmt.corpus import columns
from jmt.corpus.block import Block
from jmt.corpus.files import fault

_FIRST_FRAME = 4


def read_blocks(path: Path | None, comment: str | None = None) -> Iterator[Block]:
    """Any run of spaces and tabs separates two columns."""
    for lines in columns.read_paragraphs(path, comment):
        rows = columns.split_rows(
            ((number, text.replace("\t", " ")) for number, text in lines), " "
        )
        width = len(rows[0][1])
        for line, cells in rows:
            if len(cells) != width:
                cause = f"the row has {len(cells)} column(s) where the sentence's first has {width}"
                raise fault(path, line, cause)
        yield columns.to_block(rows, path)


def label_columns(block: Block) -> range:
    """Where a sentence's labels are. In a frame, the head follows the label."""
    width = len(block.rows[0])
    if width == 1:
        raise fault(block.path, block.start, "expected a word and its label")
    return range(width, width + 1) if width <= _FIRST_FRAME else range(_FIRST_FRAME, width, 2)


def frame_columns(block: Block) -> range:
    """Where the labels of a sentence's frames are. A word, a tag and an entity make no frame."""
    return range(0) if len(block.rows[0]) == _FIRST_FRAME - 1 else label_columns(block)


def read_heads(block: Block, column: int) -> list[int]:
    """Metal counts words from 0, and takes -1 and whatever is no number for the root."""
    if column <= _FIRST_FRAME or column > len(block.rows[0]):
        cause = "expected a word, its tag and its entity, then a label and a head for each frame"
        raise fault(block.path, block.start, cause)
    heads = [
        int(cell) + 1 if cell.removeprefix("-").isdecimal() else 0 for cell in block.column(column)
    ]
    for line, head in zip(block.lines, heads, strict=True):
        if not 0 <= head <= len(heads):
            cause = f"the head {head - 1} is out of range: expected -1 to {len(heads) - 1}"
            raise fault(block.path, line, cause)
    return heads
