"""The look of terminal tables. Cells are `Text`, so that no name or label is read as markup."""

from rich import box
from rich.table import Column, Table
from rich.text import Text

from jmt.reports.text import printable


def new_table(title: str, *columns: Column) -> Table:
    heading = Text(printable(title), style="bold")
    return Table(
        *columns,
        title=heading,
        title_justify="left",
        min_width=heading.cell_len,
        box=box.SIMPLE_HEAD,
        show_edge=False,
        pad_edge=False,
    )


def names(header: str) -> Column:
    return Column(header, overflow="fold")


def numbers(header: str) -> Column:
    return Column(header, justify="right", no_wrap=True)


def cell(text: str) -> Text:
    return Text(printable(text))
