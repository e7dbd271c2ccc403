"""The keys of a task that say how to read its files."""

from typing import Literal

from pydantic import ConfigDict

from jmt.config.section import Section

Column = int | str
"""A column's name, or its position counted from 1 (from the right if negative)."""


class Layout(Section):
    """Where a task's words and labels are. Unset keys follow from the file."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    format: Literal["conllu", "columns", "metal", "table"] | None = None
    column: Column | None = None
    """The labels or scores."""
    text_column: Column | None = None
    """The words of a column file, or the (first) sentence of a table."""
    second_column: Column | None = None
    """The second sentence of a pair table."""
    header: bool = True
    """Whether a table has a row of column names."""
    delimiter: str | None = None
    comment: str | None = None
    """Lines that start with this are skipped."""
    label_map: dict[str, str] = {}
    """Labels to rename on reading; a label renamed to the empty string is left out."""
    other_label: str | None = None
    """The new name of every label that ``label_map`` does not mention."""
    features: dict[str, Column] = {}
    """The column of each ``feature`` embedding."""
