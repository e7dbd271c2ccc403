"""Reading the labels and scores of whole sentences and pairs from tables."""

import logging
import math
import re
from pathlib import Path
from unicodedata import normalize

from jmt.config.layout import Layout
from jmt.corpus.files import fault
from jmt.corpus.gold import Gold, check_format, gather, interned, rename
from jmt.corpus.headers import LABEL_HEADERS, SCORE_HEADERS, Wanted
from jmt.corpus.reading import split_sentence
from jmt.corpus.sentence import Example, Pair, Sentence
from jmt.corpus.tables import NUMBER, Record, read_table

logger = logging.getLogger(__name__)

_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")


def read_labels(path: Path, layout: Layout, task: str) -> Gold:
    """Read sentences or pairs with ``labels[task]`` from a table."""
    records, unlabelled, _ = _read_records(path, layout, LABEL_HEADERS)
    _warn_of_lookalike_labels(records, path)
    examples = [_to_example(record, path) for record in records]
    for example, record in zip(examples, records, strict=True):
        example.labels[task] = record.value
    return gather(path, examples, unlabelled)


def read_scores(path: Path, layout: Layout, task: str) -> Gold:
    """Read sentences or pairs with ``scores[task]`` from a table."""
    records, unlabelled, delimiter = _read_records(path, layout, SCORE_HEADERS)
    if delimiter != ";":
        _check_commas_are_decimal(records, path)
    examples = [_to_example(record, path) for record in records]
    for example, record in zip(examples, records, strict=True):
        example.scores[task] = _parse_score(record, path)
    return gather(path, examples, unlabelled)


def _read_records(
    path: Path, layout: Layout, usual_headers: tuple[str, ...]
) -> tuple[list[Record], int, str | None]:
    """A table's labelled rows, the number of its other rows, and its delimiter."""
    check_format(path, layout, "whole sentences' labels and scores", ("table",))
    wanted = Wanted(layout.text_column, layout.second_column, layout.column, usual_headers)
    table = read_table(
        path, wanted, header=layout.header, delimiter=layout.delimiter, comment=layout.comment
    )
    records = [Record(line, texts, rename(value, layout)) for line, texts, value in table.records]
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
        sentences.append(Sentence(interned(words), text=text, line=record.line))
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
