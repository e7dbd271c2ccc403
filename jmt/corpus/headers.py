"""Which columns of a table hold its sentences and its labels or scores."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from jmt.config.layout import Column, Layout
from jmt.corpus.positions import find_column, plain_name

PAIR_HEADERS = (
    ("sentence_A", "sentence_B"),
    ("sentence1", "sentence2"),
    ("premise", "hypothesis"),
    ("text_a", "text_b"),
    ("text1", "text2"),
    ("question1", "question2"),
    ("sent1", "sent2"),
    ("s1", "s2"),
    ("first", "second"),
    ("text", "hypothesis"),
    ("question", "sentence"),
)
SENTENCE_HEADERS = ("text", "sentence")
LABEL_HEADERS = ("gold_label", "label", "entailment_judgment", "entailment_label", "entailment")
SCORE_HEADERS = ("score", "relatedness_score", "similarity", "similarity_score", "relatedness")


class ColumnError(Exception):
    """A row of names does not say where a wanted column is. The message says what to do."""


@dataclass(frozen=True)
class Wanted:
    """The columns to read, each by name or position, or None for one with a usual header.

    Attributes:
        usual_values: The usual headers of the labels or scores. With none, only sentences are
            wanted: pairs, unless ``single``.
        known_texts: Headers of the sentences that are tried before the usual ones.
    """

    first: int | str | None = None
    second: int | str | None = None
    value: int | str | None = None
    usual_values: tuple[str, ...] = ()
    single: bool = False
    known_texts: tuple[tuple[Column, ...], ...] = ()

    @property
    def is_any_pair(self) -> bool:
        """Whether two sentences are all that is wanted, from whichever columns."""
        return self == Wanted(known_texts=self.known_texts)

    def find_texts(self, names: Sequence[str]) -> list[int]:
        """The indices of the one or two sentences."""
        if self.first is not None:
            given = [self.first] if self.second is None else [self.first, self.second]
            return [_find_one(column, names) for column in given]
        choices: list[tuple[int | str, ...]] = [] if self.single else [*PAIR_HEADERS]
        if self.second is not None:
            choices = _before(self.second)
        elif self.usual_values or self.single:
            choices += [(name,) for name in SENTENCE_HEADERS]
        for choice in (*self.known_texts, *choices):
            if all(find_column(column, names) is not None for column in choice):
                return [_find_one(column, names) for column in choice]
        usual = "their column 'text'" if self.single else "a pair's 'sentence1' and 'sentence2'"
        advice = f"name {usual}, or say with --input what else this is"
        if self.usual_values:
            advice = "name them with text_column and, for pairs, second_column"
        raise ColumnError(f"found no sentences among the columns {_listed(names)}; {advice}")

    def find_value(self, names: Sequence[str]) -> int | None:
        """The index of the labels or scores, or None if they are not wanted."""
        if self.value is not None:
            return _find_one(self.value, names)
        for name in self.usual_values:
            if find_column(name, names) is not None:
                return _find_one(name, names)
        if self.usual_values:
            raise ColumnError(f"set column to the one to learn from, among {_listed(names)}")
        return None


def text_headers(layouts: Iterable[Layout]) -> tuple[tuple[Column, ...], ...]:
    """The headers of sentences that some layouts give by name."""
    found: list[tuple[Column, ...]] = []
    for first, second in ((own.text_column, own.second_column) for own in layouts):
        if first:
            found.append((first, second) if second else (first,))
        elif second:
            found += _before(second)
    return tuple(names for names in found if all(isinstance(name, str) for name in names))


def _before(second: Column) -> list[tuple[Column, ...]]:
    return [(first, second) for first, _ in PAIR_HEADERS]


def _find_one(column: int | str, names: Sequence[str]) -> int:
    index = find_column(column, names)
    if index is None:
        raise ColumnError(f"there is no column {column!r} among {_listed(names)}")
    if isinstance(column, str):
        alike = [name for name in names if plain_name(name) == plain_name(column)]
        if len(alike) > 1 and names.count(column) != 1:
            raise ColumnError(f"{len(alike)} columns are named {column!r}; rename one")
    return index


def _listed(names: Sequence[str]) -> str:
    return ", ".join(repr(name if len(name) <= 40 else f"{name[:37]}...") for name in names)
