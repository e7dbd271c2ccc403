"""Scores as terminal tables. Cells are `Text`, so that no name or label is read as markup."""

from collections.abc import Mapping

from rich import box
from rich.table import Column, Table
from rich.text import Text

from jmt.reports.metrics import metric_name, metric_value
from jmt.reports.text import printable
from jmt.tasks.breakdown import Breakdown

_METRICS_PER_LINE = 3


def scores_table(
    scores: Mapping[str, Mapping[str, float]],
    title: str,
    losses: Mapping[str, float] | None = None,
) -> Table:
    """One row for each task, with its training loss if ``losses`` are given."""
    losses = losses or {}
    loss_column = [_numbers("loss")] if losses else []
    table = _table(title, _names("task"), *loss_column, _names("scores"))
    for task in {**losses, **scores}:
        loss = f"{losses[task]:.3f}" if task in losses else ""
        table.add_row(_text(task), *([loss] if losses else []), _metrics(scores.get(task, {})))
    return table


def breakdown_tables(task: str, breakdown: Breakdown) -> list[Table]:
    """A task's scores by label, then its commonest confusions if there are any."""
    metrics = ("precision", "recall", "f1")
    labels = _table(
        f"{task}: scores by label",
        _names("label"),
        *(_numbers(metric_name(metric)) for metric in metrics),
        _numbers("count"),
    )
    for score in breakdown.labels:
        values = (metric_value(metric, getattr(score, metric)) for metric in metrics)
        labels.add_row(_text(score.label), *values, f"{score.count:,}")

    confusions = _table(
        f"{task}: commonest confusions", _names("gold"), _names("predicted"), _numbers("count")
    )
    for gold, predicted, count in breakdown.confusions:
        confusions.add_row(_text(gold), _text(predicted), f"{count:,}")
    return [table for table in (labels, confusions) if table.row_count]


def _metrics(metrics: Mapping[str, float]) -> Text:
    cells = [
        Text.assemble(printable(metric_name(metric)), " ", (metric_value(metric, value), "bold"))
        for metric, value in metrics.items()
    ]
    per_line = _METRICS_PER_LINE if len(cells) <= _METRICS_PER_LINE else 2
    return Text("\n").join(
        Text("  ").join(cells[start : start + per_line]) for start in range(0, len(cells), per_line)
    )


def _table(title: str, *columns: Column) -> Table:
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


def _names(header: str) -> Column:
    return Column(header, overflow="fold")


def _numbers(header: str) -> Column:
    return Column(header, justify="right", no_wrap=True)


def _text(text: str) -> Text:
    return Text(printable(text))
