"""A file's labelled examples, and the rules that hold for them in every format."""

from collections.abc import Iterable
from pathlib import Path
from sys import intern
from typing import NamedTuple

from jmt.config.layout import Layout
from jmt.corpus.files import fault
from jmt.corpus.sentence import Example


class Gold(NamedTuple):
    """A file's labelled examples.

    Attributes:
        unlabelled: The examples left out for having no label, plus the words that have none in
            the examples that were kept.
    """

    examples: list[Example]
    unlabelled: int


def gather(path: Path, examples: list[Example], unlabelled: int) -> Gold:
    """Refuse a file that gave no examples."""
    if examples:
        return Gold(examples, unlabelled)
    if unlabelled:
        raise fault(path, None, f"none of its {unlabelled:,} example(s) has a label; check column")
    raise fault(path, None, "the file is empty: it has no examples")


def check_format(path: Path, layout: Layout, what: str, formats: tuple[str, ...]) -> None:
    if layout.format not in (None, *formats):
        cause = f"{what} cannot be read with format: {layout.format}; use {' or '.join(formats)}"
        raise fault(path, None, cause)


def rename(label: str, layout: Layout) -> str:
    """Apply ``label_map`` and ``other_label``. An empty cell stays without a label."""
    return intern(layout.label_map.get(label, label and (layout.other_label or label)))


def interned(words: Iterable[str]) -> list[str]:
    return list(map(intern, words))
