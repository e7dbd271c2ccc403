"""Reading labelled examples to train on and to score against."""

from __future__ import annotations

import logging
import math
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from sys import intern
from typing import TYPE_CHECKING, NamedTuple
from unicodedata import normalize

from jmt.corpus import columns, conllu
from jmt.corpus.files import extension, fault
from jmt.corpus.headers import LABEL_HEADERS, SCORE_HEADERS, Wanted
from jmt.corpus.reading import split_sentence
from jmt.corpus.sentence import NO_HEAD, NO_LABEL, Example, Pair, Sentence
from jmt.corpus.tables import NUMBER, Record, read_table

if TYPE_CHECKING:
    from jmt.config.layout import Layout

logger = logging.getLogger(__name__)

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
    _check_format(path, layout, "tags", ("conllu", "columns"))
    is_conllu = layout.format == "conllu" if layout.format else extension(path) == ".conllu"
    read = _read_conllu_tags if is_conllu else _read_column_tags
    return _keep_labelled(
        path, ((s, s.tags[task].count(NO_LABEL)) for s in read(path, layout, task))
    )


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


def _renamed(labels: Iterable[str], label_map: dict[str, str]) -> list[str]:
    return [intern(label_map.get(label, label)) for label in labels]


def _blocks(path: Path, layout: Layout) -> Iterator[conllu.Block]:
    """Yield sentences whose rows have the same number of standard columns."""
    width = 0
    for block in conllu.read_blocks(path, layout.comment):
        widths = [min(len(row), len(conllu.COLUMNS)) for row in block.rows]
        width = width or max(widths)
        for line, found in zip(block.lines, widths, strict=True):
            if found != width:
                raise fault(path, line, f"the row has {found} columns where others have {width}")
        yield block


def _to_sentence(block: conllu.Block, layout: Layout) -> Sentence:
    column = "form" if layout.text_column is None else layout.text_column
    return Sentence(_interned(block.column(column)), line=block.start)


def _conllu_labels(block: conllu.Block, column: int | str, label_map: dict[str, str]) -> list[str]:
    return _renamed(block.column(column), {conllu.MISSING: NO_LABEL} | label_map)


def _read_conllu_tags(path: Path, layout: Layout, task: str) -> Iterator[Sentence]:
    column = "upos" if layout.column is None else layout.column
    for block in _blocks(path, layout):
        sentence = _to_sentence(block, layout)
        sentence.tags[task] = _conllu_labels(block, column, layout.label_map)
        yield sentence


def _read_column_tags(path: Path, layout: Layout, task: str) -> Iterator[Sentence]:
    if isinstance(layout.column, str) or isinstance(layout.text_column, str):
        cause = "a column file has no column names; give positions, or set format: conllu"
        raise fault(path, None, cause)
    sentences = columns.read_whole(path, layout.delimiter, layout.comment)
    if not sentences:
        return
    if layout.text_column is None and columns.is_numbered(max(sentences, key=len)):
        cause = "the first column numbers the words; set text_column: 2, or format: conllu"
        raise fault(path, sentences[0][0][0], cause)
    word_column = 1 if layout.text_column is None else layout.text_column
    label_column = layout.column
    if label_column is None:
        label_column = columns.find_last_column([row for rows in sentences for row in rows], path)
    for rows in sentences:
        tags = _renamed(columns.take_column(rows, label_column, path), layout.label_map)
        yield Sentence(columns.take_words(rows, word_column, path), {task: tags}, line=rows[0][0])


def _read_tree(block: conllu.Block, layout: Layout) -> tuple[Sentence, int]:
    sentence = _to_sentence(block, layout)
    heads = sentence.heads = _read_heads(block)
    relations = sentence.relations = _conllu_labels(block, "deprel", layout.label_map)
    sentence.tags = {name: _conllu_labels(block, name, {}) for name in ("upos", "xpos")}
    if any(relations):
        arcs = zip(heads, relations, strict=True)
        return sentence, sum(head == NO_HEAD or relation == NO_LABEL for head, relation in arcs)
    return sentence, heads.count(NO_HEAD)


def _read_heads(block: conllu.Block) -> list[int]:
    heads = []
    for line, cell in zip(block.lines, block.column("head"), strict=True):
        if cell in (conllu.MISSING, ""):
            heads.append(NO_HEAD)
        elif cell.isdecimal() and int(cell) <= len(block.rows):
            heads.append(int(cell))
        else:
            cause = f"the head {cell!r} is out of range: expected 0 to {len(block.rows)}"
            raise fault(block.path, line, cause)
    if word := find_cycle(heads):
        cause = f"the heads form a cycle through word {word}"
        raise fault(block.path, block.lines[word - 1], cause)
    return heads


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
    records = [
        Record(line, texts, intern(layout.label_map.get(value, value)))
        for line, texts, value in table.records
    ]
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
