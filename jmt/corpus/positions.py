"""Finding the column that a config names, by its name or by its position."""

from collections.abc import Sequence


def plain_name(name: str) -> str:
    """A column's name without case, spaces or punctuation: ``Sentence A`` is ``sentence_a``."""
    return "".join(filter(str.isalnum, name.casefold())) or name.strip()


def find_column(column: int | str, names: Sequence[str]) -> int | None:
    """The index of a column among ``names``, or None if it is not there."""
    if isinstance(column, int):
        return find_position(column, len(names))
    if column in names:
        return names.index(column)
    plain_names = [plain_name(name) for name in names]
    return plain_names.index(plain_name(column)) if plain_name(column) in plain_names else None


def find_position(position: int, width: int) -> int | None:
    """The index of a position counted from 1, or from the right if negative, in a row."""
    index = position - 1 if position >= 0 else width + position
    return index if 0 <= index < width else None
