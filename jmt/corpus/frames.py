"""Where a file keeps the frames of a ``dual`` task."""

from jmt.corpus import conllu, metal
from jmt.corpus.block import Block
from jmt.corpus.files import fault
from jmt.corpus.sentence import NO_HEAD

FrameColumns = list[tuple[list[int], int | str]]
"""For each frame of a sentence, its heads and the column of its labels."""


def find_frames(block: Block, predicate_column: int | None) -> FrameColumns:
    """Metal's frames; CoNLL-U's tree; or CoNLL-U's predicates, with their arguments after them."""
    if not block.names:
        return [(metal.read_heads(block, at + 1), at) for at in metal.frame_columns(block)]
    if predicate_column is None:
        heads = conllu.read_heads(block)
        if NO_HEAD in heads:
            raise fault(block.path, block.lines[heads.index(NO_HEAD)], "the word needs a head")
        return [(heads, "deprel")]
    cells = enumerate(block.column(predicate_column), 1)
    predicates = [word for word, cell in cells if cell not in ("", conllu.MISSING)]
    return [
        ([word] * len(block.rows), at) for at, word in enumerate(predicates, predicate_column + 1)
    ]
