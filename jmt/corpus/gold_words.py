"""Reading tags, frames and trees from files with a word on each row."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from jmt.config.layout import Column, Layout
from jmt.corpus import columns, conllu, metal
from jmt.corpus.block import Block
from jmt.corpus.files import fault, is_conllu
from jmt.corpus.frames import find_frames
from jmt.corpus.gold import Gold, check_format, gather, interned, rename
from jmt.corpus.sentence import NO_HEAD, NO_LABEL, Example, Frame, Sentence
from jmt.corpus.spans import OUTSIDE

_AS_WRITTEN = Layout.model_construct()

Tagged = tuple[Block, Column, Layout]


def read_tags(path: Path, layout: Layout, task: str) -> Gold:
    """Read sentences with ``tags[task]`` from CoNLL-U or a column file."""
    check_format(path, layout, "tags", ("conllu", "columns", "metal"))
    read = {"conllu": _conllu_tags, "columns": _column_tags, "metal": _metal_tags}
    sentences = []
    for block, column, own in read[layout.format or _usual_format(path, "columns")](path, layout):
        sentence = _to_sentence(block, own)
        sentence.tags[task] = _labels(block, column, layout)
        sentences.append((sentence, sentence.tags[task].count(NO_LABEL)))
    return _keep_labelled(path, sentences)


def read_frames(path: Path, layout: Layout, task: str, predicate_column: int | None) -> Gold:
    """Read the sentences that have ``frames[task]`` from CoNLL-U or Metal's full format."""
    check_format(path, layout, "frames", ("conllu", "metal"))
    in_conllu = (layout.format or _usual_format(path, "metal")) == "conllu"
    if layout.column and (predicate_column or not in_conllu):
        raise fault(path, None, "each frame has a column of labels of its own; leave out column")
    if predicate_column and not in_conllu:
        raise fault(path, None, "only CoNLL-U has a predicate_column; set format: conllu")
    missing = OUTSIDE if predicate_column else NO_LABEL
    sentences = []
    for block in _blocks(path, layout) if in_conllu else metal.read_blocks(path, layout.comment):
        sentence = _to_sentence(block, layout)
        frames = sentence.frames[task] = [
            Frame(heads, _labels(block, layout.column or column, layout, missing))
            for heads, column in find_frames(block, predicate_column)
        ]
        counts = (frame.labels.count(NO_LABEL) for frame in frames)
        sentences.append((sentence, min(counts, default=len(sentence.words))))
    return _keep_labelled(path, sentences)


def read_trees(path: Path, layout: Layout) -> Gold:
    """Read sentences with heads, relations, and ``upos`` and ``xpos`` tags from CoNLL-U or -X."""
    check_format(path, layout, "trees", ("conllu",))
    return _keep_labelled(path, (_read_tree(block, layout) for block in _blocks(path, layout)))


def word_on_cycle(heads: list[int]) -> int | None:
    """A word that is its own ancestor, counted from 1."""
    reached_from: dict[int, int] = {}
    for start in range(1, len(heads) + 1):
        word = start
        while word > 0 and word not in reached_from:
            reached_from[word] = start
            word = heads[word - 1]
        if reached_from.get(word) == start:
            return word
    return None


def _conllu_tags(path: Path, layout: Layout) -> Iterator[Tagged]:
    """Like the next two, this yields each sentence with its labels' column and its layout."""
    for block in _blocks(path, layout):
        yield block, "upos" if layout.column is None else layout.column, layout


def _column_tags(path: Path, layout: Layout) -> Iterator[Tagged]:
    sentences = columns.read_whole(path, layout.delimiter, layout.comment)
    if sentences:
        layout = columns.take_header(sentences, layout, path)
    if not sentences:
        return
    if layout.text_column is None and columns.is_numbered(max(sentences, key=len)):
        cause = "the first column numbers the words; set text_column: 2, or format: conllu"
        raise fault(path, sentences[0][0][0], cause)
    column = layout.column
    if column is None:
        column = columns.find_last_column([row for rows in sentences for row in rows], path)
    for rows in sentences:
        yield columns.to_block(rows, path), column, layout


def _metal_tags(path: Path, layout: Layout) -> Iterator[Tagged]:
    for block in metal.read_blocks(path, layout.comment):
        for column in [layout.column] if layout.column else metal.label_columns(block):
            yield block, column, layout


def _read_tree(block: Block, layout: Layout) -> tuple[Sentence, int]:
    sentence = _to_sentence(block, layout)
    heads = sentence.heads = conllu.read_heads(block)
    _check_is_no_feature(block, "head", layout)
    if word := word_on_cycle(heads):
        cause = f"the heads form a cycle through word {word}"
        raise fault(block.path, block.lines[word - 1], cause)
    relations = sentence.relations = _labels(block, "deprel", layout)
    sentence.tags = {name: _labels(block, name, _AS_WRITTEN) for name in ("upos", "xpos")}
    if any(relations):
        arcs = zip(heads, relations, strict=True)
        return sentence, sum(head == NO_HEAD or relation == NO_LABEL for head, relation in arcs)
    return sentence, heads.count(NO_HEAD)


def _usual_format(path: Path, otherwise: str) -> str:
    return "conllu" if is_conllu(path) else otherwise


def _blocks(path: Path, layout: Layout) -> Iterator[Block]:
    """Yield sentences whose rows have the same number of standard columns."""
    width = 0
    for block in conllu.read_blocks(path, layout.comment):
        widths = list(map(len, block.rows))
        width = width or min(max(widths), len(conllu.COLUMNS))
        for found in dict.fromkeys(widths):
            if min(found, len(conllu.COLUMNS)) != width:
                line = block.lines[widths.index(found)]
                raise fault(path, line, f"the row has {found} columns where others have {width}")
        yield block


def _to_sentence(block: Block, layout: Layout) -> Sentence:
    words = interned(block.words(layout.text_column))
    return Sentence(words, features=block.features(layout.features), line=block.start)


def _labels(block: Block, column: int | str, layout: Layout, missing: str = NO_LABEL) -> list[str]:
    """A column's labels. In CoNLL-U, ``_`` becomes ``missing`` unless the layout maps it."""
    cells = block.column(column)
    _check_is_no_feature(block, column, layout)
    renamed = {cell: rename(cell, layout) for cell in set(cells)}
    if block.names and conllu.MISSING not in layout.label_map:
        renamed[conllu.MISSING] = missing
    return [renamed[cell] for cell in cells]


def _check_is_no_feature(block: Block, column: int | str, layout: Layout) -> None:
    for name, feature_column in layout.features.items():
        if block.is_same_column(feature_column, column):
            cause = f"column {column} holds the labels, so it cannot give the feature {name}"
            raise fault(block.path, block.start, cause)


def _keep_labelled(path: Path, sentences: Iterable[tuple[Sentence, int]]) -> Gold:
    """Gather sentences, each given with the number of its words that have no label."""
    examples: list[Example] = []
    unlabelled = 0
    for sentence, missing in sentences:
        if missing == len(sentence.words):
            unlabelled += 1
        else:
            examples.append(sentence)
            unlabelled += missing
    return gather(path, examples, unlabelled)
