"""One sentence of a file with a word on each row, whatever the format."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from sys import intern

from jmt.corpus.files import fault
from jmt.corpus.positions import find_column, find_position


@dataclass(slots=True)
class Block:
    """A sentence's cells, and where they stand.

    Attributes:
        names: The names that the format gives its columns, if any.
        rows: The cells of each word.
        lines: The number of each word's line.
        source: In CoNLL-U, all its lines: comments, words, ranges and empty nodes.
    """

    path: Path | None
    start: int
    names: Sequence[str] = ()
    rows: list[Sequence[str]] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    source: list[str] = field(default_factory=list)

    def column(self, column: int | str) -> list[str]:
        """Each word's cell in the column with this name or position."""
        position = self._position(column)
        widths = list(map(len, self.rows))
        for width in dict.fromkeys(widths):
            if find_position(position, width) is None:
                line = self.lines[widths.index(width)]
                raise fault(self.path, line, f"the row has no column {column}, only {width}")
        index = position - 1 if position > 0 else position
        return [row[index].strip(" ") for row in self.rows]

    def words(self, column: int | str | None = None) -> list[str]:
        """The words, by default from the format's usual column. None of them may be empty."""
        if column is None:
            column = "form" if self.names else 1
        words = self.column(column)
        if "" in words:
            cause = f"the word in column {column} is empty"
            raise fault(self.path, self.lines[words.index("")], cause)
        return words

    def features(self, columns: Mapping[str, int | str]) -> dict[str, list[str]]:
        return {name: list(map(intern, self.column(column))) for name, column in columns.items()}

    def is_same_column(self, first: int | str, second: int | str) -> bool:
        """Whether two names or positions lead to the same cell of any row."""
        one, other = self._position(first), self._position(second)
        widths = set(map(len, self.rows))
        return any(find_position(one, width) == find_position(other, width) for width in widths)

    def _position(self, column: int | str) -> int:
        if isinstance(column, int):
            return column
        if not self.names:
            cause = "a column file has no column names; give positions, or set format: conllu"
            raise fault(self.path, None, cause)
        index = find_column(column, self.names)
        if index is None:
            cause = f"CoNLL-U has no column {column!r}; give a position or one of "
            raise fault(self.path, None, cause + ", ".join(self.names))
        return index + 1
