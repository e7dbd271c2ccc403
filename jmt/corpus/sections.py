"""The files of a treebank that is split by numbered sections, as the Wall Street Journal is."""

import re
from pathlib import Path

from jmt.errors import UserError

_NAME = re.compile(r"(?:wsj[_-]?)?(\d\d)(?:\d\d)?(?:\..*)?", re.IGNORECASE)
"""A section's file, ``02.conllx``, or one article's, ``wsj_0201.conllx``."""


def section_files(folder: Path, first: int, last: int) -> list[Path]:
    """Those of the sections from ``first`` to ``last``, at any depth, in order."""
    if not folder.is_dir():
        raise UserError(f"{folder}: no such folder")
    named = [path for path in folder.rglob("*") if path.is_file() and _NAME.fullmatch(path.name)]
    files = []
    for section in range(first, last + 1):
        own = [path for path in named if int(_NAME.sub(r"\1", path.name)) == section]
        if not own:
            examples = f"{section:02}.conllx or wsj_{section:02}01.conllx"
            raise UserError(f"{folder}: it has no file of section {section}, such as {examples}")
        _check_is_one_copy(own)
        files += sorted(own, key=lambda path: path.name)
    return files


def _check_is_one_copy(files: list[Path]) -> None:
    """Two conversions side by side, or a section beside its articles, would be read twice."""
    kinds = {(path.parent, len(path.name), tuple(path.suffixes)): path for path in sorted(files)}
    if len(kinds) > 1:
        first, second, *_ = kinds.values()
        raise UserError(f"{first} and {second} are of the same section; keep only one kind there")
