"""Scores as terminal tables."""

from collections.abc import Mapping

from rich.table import Table
from rich.text import Text

from jmt.reports.metrics import metric_name, metric_value
from jmt.reports.tables import cell, names, new_table, numbers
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
    loss_column = [numbers("loss")] if losses else []
    table = new_table(title, names("task"), *loss_column, names("scores"))
    for task in {**losses, **scores}:
        loss = f"{losses[task]:.3f}" if task in losses else ""
        table.add_row(cell(task), *([loss] if losses else []), _metrics(scores.get(task, {})))
    return table


def breakdown_tables(task: str, breakdown: Breakdown) -> list[Table]:
    """A task's scores by label, then its commonest confusions if there are any."""
    metrics = ("precision", "recall", "f1")
    labels = new_table(
        f"{task}: scores by label",
        names("label"),
        *(numbers(metric_name(metric)) for metric in metrics),
        numbers("count"),
    )
    for score in breakdown.labels:
        values = (metric_value(metric, getattr(score, metric)) for metric in metrics)
        labels.add_row(cell(score.label), *values, f"{score.count:,}")

    confusions = new_table(
        f"{task}: commonest confusions", names("gold"), names("predicted"), numbers("count")
    )
    for gold, predicted, count in breakdown.confusions:
        confusions.add_row(cell(gold), cell(predicted), f"{count:,}")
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
