"""Annotated sentences and pairs as JSON and as CoNLL-U."""

import json
import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import repeat
from typing import Any

import orjson

from jmt.corpus.conllu import COLUMNS, DEPREL, FORM, HEAD, ID, LEMMA, MISC, MISSING
from jmt.corpus.sentence import NO_HEAD, Example, Pair, Sentence
from jmt.corpus.surface import escape, join_notes, to_form, to_surface

_LABEL_COLUMNS = {name: index for index, name in enumerate(COLUMNS) if FORM < index < MISC}
_UNICODE_LINE_END = re.compile("[\x85\u2028\u2029]")


def to_json(example: Example) -> dict[str, Any]:
    """An example as plain values. What was not predicted is left out, but for words and tags."""
    if isinstance(example, Pair):
        result = {"first": to_json(example.first), "second": to_json(example.second)}
    else:
        result = _word_level_json(example)
    if example.scores:
        result["scores"] = {task: float(score) for task, score in example.scores.items()}
    if example.labels:
        result["labels"] = example.labels
    if example.probabilities:
        result["probabilities"] = {
            task: {label: float(probability) for label, probability in distribution.items()}
            for task, distribution in example.probabilities.items()
        }
    return result


def to_jsonl(example: Example) -> str:
    """An example as one line of JSON, with its line end."""
    return json_text(to_json(example)) + "\n"


def json_text(values: Mapping[str, Any]) -> str:
    """Plain values as JSON, without anything that a reader might take for a line end."""
    try:
        line = orjson.dumps(values, option=orjson.OPT_SERIALIZE_NUMPY).decode()
    except orjson.JSONEncodeError:  # Half a surrogate pair can only be written as an escape.
        line = json.dumps(values, separators=(",", ":"))
    if not line.isascii():
        line = _UNICODE_LINE_END.sub(lambda found: rf"\u{ord(found[0]):04x}", line)
    return line


def to_conllu(sentence: Sentence, number: int, columns: Mapping[str, str]) -> str:
    """A sentence's block, with the blank line that ends it; nothing if it has no words.

    Args:
        number: Its ``sent_id``, unless it was read from CoNLL-U.
        columns: The CoNLL-U column of each tagging task that has one. Other tasks go to MISC.
    """
    return _write_block(sentence, str(number), columns, _comments(sentence))


def pair_to_conllu(pair: Pair, number: int, columns: Mapping[str, str]) -> str:
    """Two blocks, ``7a`` and ``7b`` for pair 7, each with the pair's scores and labels."""
    return "".join(
        _write_block(sentence, f"{number}{side}", columns, _comments(sentence) | _comments(pair))
        for side, sentence in zip("ab", pair.sentences, strict=True)
    )


def _word_level_json(sentence: Sentence) -> dict[str, Any]:
    result: dict[str, Any] = {"words": sentence.words, "tags": sentence.tags}
    if sentence.heads is not None:
        result["heads"] = sentence.heads
    if sentence.relations is not None:
        result["relations"] = sentence.relations
    if sentence.frames:
        result["frames"] = {
            task: [
                {
                    "heads": frame.heads,
                    "labels": frame.labels,
                    "confidences": _rounded(frame.confidences),
                }
                for frame in frames
            ]
            for task, frames in sentence.frames.items()
        }
    if sentence.words and (spans := sentence.spans):
        result["spans"] = {
            task: [{"label": label, "start": start, "end": end} for label, start, end in found]
            for task, found in spans.items()
        }
    if sentence.confidences:
        result["confidences"] = {
            name: _rounded(values) for name, values in sentence.confidences.items()
        }
    if sentence.text is not None:
        result["text"] = sentence.text
    if sentence.offsets is not None:
        result["offsets"] = list(map(list, sentence.offsets))
    if sentence.space_before:
        result["space_before"] = sentence.space_before
    if sentence.space_after:
        result["space_after"] = sentence.space_after
    if sentence.vector is not None:
        result["vector"] = sentence.vector.tolist()
    return result


def _rounded(probabilities: Iterable[float]) -> list[float]:
    return [(value * 10_000 + 0.5) // 1 / 10_000 for value in map(float, probabilities)]


def _comments(example: Example) -> dict[str, str]:
    """The comment line of each label and score, by task."""
    values = {task: f"{round(float(score), 4)}" for task, score in example.scores.items()}
    return {
        task: to_form(f"# {task} = {value}") for task, value in (values | example.labels).items()
    }


def _write_block(
    sentence: Sentence, name: str, columns: Mapping[str, str], comments: dict[str, str]
) -> str:
    if not sentence.words:
        return ""
    cells, attributes = _place_predictions(sentence, columns)
    if sentence.source is None:
        heading, rows = _new_lines(sentence, name, cells, attributes)
    else:
        heading, rows = _updated_lines(sentence.source, cells, attributes)
        if comments:
            heading = [line for line in heading if line[1:].split("=")[0].strip() not in comments]
    return "\n".join([*heading, *comments.values(), *rows, "\n"])


def _place_predictions(
    sentence: Sentence, columns: Mapping[str, str]
) -> tuple[dict[int, list[str]], dict[str, list[str]]]:
    """Each word's cell by column index, and each word's MISC attribute by its name."""
    cells, attributes = {}, {}
    for task, tags in sentence.word_labels.items():
        index = _LABEL_COLUMNS.get(columns.get(task, "").lower())
        if index is None:
            key = _attribute_name(task)
            attributes[key] = list(map(_attribute, repeat(key), tags))
        else:
            cells[index] = list(map(to_form if index == LEMMA else _cell, tags))
    if sentence.heads is not None:
        cells[HEAD] = [MISSING if head == NO_HEAD else str(head) for head in sentence.heads]
    if sentence.relations is not None:
        cells[DEPREL] = list(map(_cell, sentence.relations))
    return cells, attributes


def _new_lines(
    sentence: Sentence, name: str, cells: dict[int, list[str]], attributes: dict[str, list[str]]
) -> tuple[list[str], Iterable[str]]:
    text, forms, notes = to_surface(sentence)
    if attributes:
        notes = list(map(join_notes, *attributes.values(), notes))
    table = cells | {
        ID: list(map(str, range(1, len(forms) + 1))),
        FORM: forms,
        MISC: [note or MISSING for note in notes],
    }
    blank = [MISSING] * len(forms)
    rows = zip(*(table.get(index, blank) for index in range(len(COLUMNS))), strict=True)
    return [f"# sent_id = {name}", f"# text = {text}"], map("\t".join, rows)


def _updated_lines(
    source: list[str], cells: dict[int, list[str]], attributes: dict[str, list[str]]
) -> tuple[list[str], list[str]]:
    heading: list[str] = []
    rows: list[str] = []
    word = 0
    for line in source:
        if line.startswith("#"):
            (rows or heading).append(line)
            continue
        row = line.split("\t")
        row += [MISSING] * (len(COLUMNS) - len(row))
        if row[ID].isdigit():
            for index, column in cells.items():
                row[index] = column[word]
            if attributes:
                added = [column[word] for column in attributes.values()]
                row[MISC] = join_notes(*_other_attributes(row[MISC], attributes), *added)
            word += 1
        rows.append("\t".join(row))
    return heading, rows


def _other_attributes(misc: str, names: Mapping[str, object]) -> list[str]:
    misc = misc.strip(" ")
    if misc == MISSING:
        return []
    return [attribute for attribute in misc.split("|") if attribute.partition("=")[0] not in names]


@lru_cache(maxsize=4096)
def _cell(label: str) -> str:
    return to_form(label).replace(" ", "_")


@lru_cache(maxsize=4096)
def _attribute(name: str, label: str) -> str:
    return to_form(f"{name}={escape(label)}")


@lru_cache(maxsize=4096)
def _attribute_name(task: str) -> str:
    """``NamedEntity`` for the task ``named_entity``."""
    return "".join(part[:1].upper() + part[1:] for part in re.split(r"[\s_=|.-]+", task))
