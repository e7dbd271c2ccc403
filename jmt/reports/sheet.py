"""A table of text, for a terminal, Markdown or LaTeX. Whatever is in a cell stays text."""

import re
from typing import NamedTuple

from rich.table import Table

from jmt.reports.tables import cell, names, new_table
from jmt.reports.text import printable

_LATEX = str.maketrans(
    {sign: "\\" + sign for sign in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
    | {"[": "{[}", "]": "{]}", "*": "{*}", "±": r"$\pm$", "−": "$-$", "δ": r"$\delta$"}
)


class Sheet(NamedTuple):
    title: str
    header: list[str]
    rows: list[list[str]]

    def for_terminal(self) -> Table:
        table = new_table(self.title, *(names("") for _ in self.header))
        for column, heading in zip(table.columns, self.header, strict=True):
            column.header = cell(heading)
        for row in self.rows:
            table.add_row(*map(cell, row))
        return table

    def as_markdown(self) -> str:
        """Without the title, which is the page's to place."""
        header, *rows = ([*map(markdown_text, row)] for row in (self.header, *self.rows))
        return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))

    def as_latex(self) -> str:
        """This needs the packages booktabs and longtable."""
        header, *rows = (" & ".join(map(_latex, row)) + r" \\" for row in (self.header, *self.rows))
        lines = [
            rf"{{\footnotesize\begin{{longtable}}{{{'l' * len(self.header)}}}",
            rf"\caption*{{{_latex(self.title)}}} \\",
            *(r"\toprule", header, r"\midrule", r"\endhead", *rows, r"\bottomrule"),
            r"\end{longtable}}",
        ]
        return "\n".join(lines)


def markdown_text(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&#~$]", r"\\\g<0>", printable(text))


def _latex(text: str) -> str:
    return printable(text).translate(_LATEX)
