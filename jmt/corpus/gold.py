"""Reading labelled examples to train on and to score against."""

import logging
import math
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from sys import intern
from typing import NamedTuple
from unicodedata import normalize

from jmt.config.layout import Layout
from jmt.corpus import columns, conllu, metal
from jmt.corpus.block import Block
from jmt.corpus.files import extension, fault
from jmt.corpus.frames import find_frames
from jmt.corpus.headers import LABEL_HEADERS, SCORE_HEADERS, Wanted
from jmt.corpus.reading import split_sentence
from jmt.corpus.sentence import NO_HEAD, NO_LABEL, Example, Frame, Pair, Sentence
from jmt.corpus.spans import OUTSIDE
from jmt.corpus.tables import NUMBER, Record, read_table

logger = logging.getLogger(__name__)

_AS_WRITTEN = Layout.model_construct()
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")


class Gold(NamedTuple):
    """A file's labelled examples.

    Attributes:
        unlabelled: The examples left out for having no label, plus the words that have none in
            the examples that were kept.
    """

    examples: list[Example]
    unlabelled: int


def read_tags(path: Path, layout: Layout, task: str) -> Gold:
    """Read sentences with ``tags[task]`` from CoNLL-U or a column file."""
    _check_format(path, layout, "tags", ("conllu", "columns", "metal"))
    read = {"conllu": _conllu_tags, "columns": _column_tags, "metal": _metal_tags}
    sentences = []
    for block, column in read[layout.format or _usual_format(path, "columns")](path, layout):
        sentence = _to_sentence(block, layout)
        sentence.tags[task] = _labels(block, column, layout)
        sentences.append((sentence, sentence.tags[task].count(NO_LABEL)))
    return _keep_labelled(path, sentences)


def read_frames(path: Path, layout: Layout, task: str, predicate_column: int | None) -> Gold:
    """Read the sentences that have ``frames[task]`` from CoNLL-U or Metal's full format."""
    _check_format(path, layout, "frames", ("conllu", "metal"))
    is_conllu = (layout.format or _usual_format(path, "metal")) == "conllu"
    missing = OUTSIDE if predicate_column else NO_LABEL
    sentences = []
    for block in _blocks(path, layout) if is_conllu else metal.read_blocks(path, layout.comment):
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
    _check_format(path, layout, "trees", ("conllu",))
    return _keep_labelled(path, (_read_tree(block, layout) for block in _blocks(path, layout)))


def read_labels(path: Path, layout: Layout, task: str) -> Gold:
    """Read sentences or pairs with ``labels[task]`` from a table."""
    records, unlabelled, _ = _read_records(path, layout, LABEL_HEADERS)
    _warn_of_lookalike_labels(records, path)
    examples = [_to_example(record, path) for record in records]
    for example, record in zip(examples, records, strict=True):
        example.labels[task] = record.value
    return _finish(path, examples, unlabelled)


def read_scores(path: Path, layout: Layout, task: str) -> Gold:
    """Read sentences or pairs with ``scores[task]`` from a table."""
    records, unlabelled, delimiter = _read_records(path, layout, SCORE_HEADERS)
    if delimiter != ";":
        _check_commas_are_decimal(records, path)
    examples = [_to_example(record, path) for record in records]
    for example, record in zip(examples, records, strict=True):
        example.scores[task] = _parse_score(record, path)
    return _finish(path, examples, unlabelled)


def _check_format(path: Path, layout: Layout, what: str, formats: tuple[str, ...]) -> None:
    if layout.format not in (None, *formats):
        cause = f"{what} cannot be read with format: {layout.format}; use {' or '.join(formats)}"
        raise fault(path, None, cause)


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
    return _finish(path, examples, unlabelled)


def _finish(path: Path, examples: list[Example], unlabelled: int) -> Gold:
    if examples:
        return Gold(examples, unlabelled)
    if unlabelled:
        raise fault(path, None, f"none of its {unlabelled:,} example(s) has a label; check column")
    raise fault(path, None, "the file is empty: it has no examples")


def _interned(words: Iterable[str]) -> list[str]:
    return list(map(intern, words))


def _renamed(label: str, layout: Layout) -> str:
    return intern(layout.label_map.get(label, label and (layout.other_label or label)))


def _usual_format(path: Path, otherwise: str) -> str:
    return "conllu" if extension(path) == ".conllu" else otherwise


def _blocks(path: Path, layout: Layout) -> Iterator[Block]:
    """Yield sentences whose rows have the same number of standard columns."""
    width = 0
    for block in conllu.read_blocks(path, layout.comment):
        widths = [min(len(row), len(conllu.COLUMNS)) for row in block.rows]
        width = width or max(widths)
        for line, found in zip(block.lines, widths, strict=True):
            if found != width:
                raise fault(path, line, f"the row has {found} columns where others have {width}")
        yield block


def _to_sentence(block: Block, layout: Layout) -> Sentence:
    usual = "form" if block.names else 1
    words = _interned(block.words(usual if layout.text_column is None else layout.text_column))
    return Sentence(words, features=block.features(layout.features), line=block.start)


def _labels(block: Block, column: int | str, layout: Layout, missing: str = NO_LABEL) -> list[str]:
    """A column's labels. In CoNLL-U, ``_`` becomes ``missing`` unless the layout maps it."""
    cells = block.column(column)
    renamed = {cell: _renamed(cell, layout) for cell in set(cells)}
    if block.names and conllu.MISSING not in layout.label_map:
        renamed[conllu.MISSING] = missing
    return [renamed[cell] for cell in cells]


def _conllu_tags(path: Path, layout: Layout) -> Iterator[tuple[Block, int | str]]:
    """Like the next two, this yields each sentence with the column of its labels."""
    for block in _blocks(path, layout):
        yield block, "upos" if layout.column is None else layout.column


def _column_tags(path: Path, layout: Layout) -> Iterator[tuple[Block, int | str]]:
    sentences = columns.read_whole(path, layout.delimiter, layout.comment)
    if not sentences:
        return
    if layout.text_column is None and columns.is_numbered(max(sentences, key=len)):
        cause = "the first column numbers the words; set text_column: 2, or format: conllu"
        raise fault(path, sentences[0][0][0], cause)
    column = layout.column
    if column is None:
        column = columns.find_last_column([row for rows in sentences for row in rows], path)
    for rows in sentences:
        yield _without_leak(columns.to_block(rows, path), column, layout)


def _metal_tags(path: Path, layout: Layout) -> Iterator[tuple[Block, int | str]]:
    for block in metal.read_blocks(path, layout.comment):
        for column in [layout.column] if layout.column else metal.label_columns(block):
            yield _without_leak(block, column, layout)


def _without_leak(block: Block, column: int | str, layout: Layout) -> tuple[Block, int | str]:
    for name, feature_column in layout.features.items():
        if feature_column == column:
            cause = f"column {column} holds the labels, so it cannot give the feature {name}"
            raise fault(block.path, block.start, cause)
    return block, column


def _read_tree(block: Block, layout: Layout) -> tuple[Sentence, int]:
    sentence = _to_sentence(block, layout)
    heads = sentence.heads = conllu.read_heads(block)
    if word := find_cycle(heads):
        cause = f"the heads form a cycle through word {word}"
        raise fault(block.path, block.lines[word - 1], cause)
    relations = sentence.relations = _labels(block, "deprel", layout)
    sentence.tags = {name: _labels(block, name, _AS_WRITTEN) for name in ("upos", "xpos")}
    if any(relations):
        arcs = zip(heads, relations, strict=True)
        return sentence, sum(head == NO_HEAD or relation == NO_LABEL for head, relation in arcs)
    return sentence, heads.count(NO_HEAD)


def find_cycle(heads: list[int]) -> int | None:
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


def _read_records(
    path: Path, layout: Layout, usual_headers: tuple[str, ...]
) -> tuple[list[Record], int, str | None]:
    """A table's labelled rows, the number of its other rows, and its delimiter."""
    _check_format(path, layout, "whole sentences' labels and scores", ("table",))
    wanted = Wanted(layout.text_column, layout.second_column, layout.column, usual_headers)
    table = read_table(
        path, wanted, header=layout.header, delimiter=layout.delimiter, comment=layout.comment
    )
    records = [Record(line, texts, _renamed(value, layout)) for line, texts, value in table.records]
    labelled = [record for record in records if record.value]
    for record in labelled:
        if len(record.texts) != len(labelled[0].texts):
            raise fault(path, record.line, "the file mixes single sentences and pairs")
    return labelled, len(records) - len(labelled), table.delimiter


def _to_example(record: Record, path: Path) -> Example:
    sentences = []
    for text in record.texts:
        words = split_sentence(text, path, record.line).words
        if not words:
            raise fault(path, record.line, "the row has a label but a sentence is empty")
        sentences.append(Sentence(_interned(words), text=text, line=record.line))
    if len(sentences) == 1:
        return sentences[0]
    return Pair(sentences[0], sentences[1], line=record.line)


def _warn_of_lookalike_labels(records: list[Record], path: Path) -> None:
    first_lines = {label: line for line, _, label in reversed(records)}
    spellings: dict[str, str] = {}
    for label in sorted(first_lines, key=first_lines.__getitem__):
        earlier = spellings.setdefault(normalize("NFKC", label).casefold().rstrip("."), label)
        if earlier != label:
            cause = f"{label!r} and {earlier!r} are two labels; join them with label_map if need be"
            logger.warning("%s", fault(path, first_lines[label], cause))


def _check_commas_are_decimal(records: list[Record], path: Path) -> None:
    with_comma = [record for record in records if "," in record.value]
    if with_comma and all(_THOUSANDS.fullmatch(record.value) for record in with_comma):
        line, _, value = with_comma[0]
        cause = f"the score {value!r} is ambiguous; write {value.replace(',', '.')}"
        raise fault(path, line, f"{cause} or {value.replace(',', '')}")


def _parse_score(record: Record, path: Path) -> float:
    text = record.value.replace("\N{MINUS SIGN}", "-")
    if NUMBER.fullmatch(text) and math.isfinite(score := float(text.replace(",", "."))):
        return score
    cause = f"the score {record.value!r} is not a number"
    raise fault(path, record.line, f'{cause}; to leave such rows out, map it to "" in label_map')
