"""Each task's examples: found, read, checked, and split where a dev set is missing."""

import logging
import zlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from jmt.config.task import TaskSettings
from jmt.corpus.catalogue import find_corpus
from jmt.corpus.records import to_example
from jmt.corpus.sections import section_files
from jmt.corpus.sentence import Example
from jmt.errors import UserError
from jmt.tasks.registry import TASK_TYPES

logger = logging.getLogger(__name__)


class Splits(NamedTuple):
    train: list[Example]
    dev: list[Example]
    test: list[Example]


def read_splits(name: str, settings: TaskSettings) -> Splits:
    train, dev, test = (read_split(name, settings, split) for split in Splits._fields)
    if not train:
        raise UserError(f"tasks.{name}: give 'train' or 'corpus'")
    if len({type(example) for example in (*train, *dev, *test)}) > 1:
        raise UserError(f"tasks.{name}: its data has both single sentences and pairs")
    if not dev:
        train, dev = hold_out(train, settings.holdout)
    return Splits(train, dev, test)


def read_split(name: str, settings: TaskSettings, split: str) -> list[Example]:
    """The examples that a config gives for a split: none if it names no source."""
    if settings.sections and not settings.folder:
        raise UserError(f"tasks.{name}.folder: name the folder that holds the sections")
    if settings.folder and not settings.sections:
        raise UserError(f"tasks.{name}.sections: say which sections of the folder each split has")
    if settings.folder and split in settings.sections and getattr(settings, split) is None:
        files = section_files(Path(settings.folder), *settings.sections[split])
        return [example for path in files for example in read_file(name, settings, path)]
    source = find_source(settings, split)
    if source is None:
        return []
    if isinstance(source, list):
        return _from_memory(name, settings, source, f"tasks.{name}.{split}")
    return read_file(name, settings, source)


def has_split(settings: TaskSettings, split: str) -> bool:
    return split in settings.sections or bool(find_source(settings, split))


def find_source(settings: TaskSettings, split: str) -> Path | list[Any] | None:
    source = getattr(settings, split)
    if source is None and settings.corpus:
        return find_corpus(settings.corpus).splits.get(split)
    return Path(source) if isinstance(source, str) else source


def read_file(name: str, settings: TaskSettings, path: Path) -> list[Example]:
    examples, unlabelled = TASK_TYPES[settings.type].read(name, settings, path)
    if unlabelled:
        logger.info("%s: %d rows of %s have no label and are left out.", name, unlabelled, path)
    return examples


def hold_out(examples: list[Example], share: float) -> tuple[list[Example], list[Example]]:
    """Split off a dev set by a hash of the words.

    Tasks that share a file so hold out the same sentences, and copies stay on one side.
    """
    hashes = [zlib.crc32(ascii(words_of(example)).encode()) for example in examples]
    limit = sorted(hashes)[max(round(share * len(examples)), 1) - 1]
    train = [example for example, value in zip(examples, hashes, strict=True) if value > limit]
    dev = [example for example, value in zip(examples, hashes, strict=True) if value <= limit]
    return train or dev, dev


def count_overlaps(data: Mapping[str, Splits]) -> dict[tuple[str, str], int]:
    """How many test examples of one task are in the training data of another."""
    seen = {name: set(map(words_of, splits.train)) for name, splits in data.items()}
    counts = {
        (tested, trained): sum(words_of(example) in seen[trained] for example in splits.test)
        for tested, splits in data.items()
        for trained in data
        if trained != tested
    }
    return {tasks: count for tasks, count in counts.items() if count}


def digest(data: Mapping[str, Splits]) -> str:
    """A checksum of the training and dev examples, labels included."""
    checksum = 0
    for splits in data.values():
        for example in (*splits.train, *splits.dev):
            facts = [
                (row.words, row.tags, row.heads, row.relations, row.frames, row.features)
                for row in example.sentences
            ]
            checksum = zlib.crc32(ascii((facts, example.labels, example.scores)).encode(), checksum)
    return f"{checksum:08x}"


def words_of(example: Example) -> tuple[tuple[str, ...], ...]:
    return tuple(tuple(sentence.words) for sentence in example.sentences)


def _from_memory(
    name: str, settings: TaskSettings, items: Sequence[Any], key: str
) -> list[Example]:
    examples = [to_example(item, f"{key}[{index}]") for index, item in enumerate(items)]
    for index, example in enumerate(examples):
        if fault := TASK_TYPES[settings.type].fault(name, example):
            raise UserError(f"{key}[{index}]: {fault}")
    return examples
