"""The page that a training run leaves behind: its scores, its model and its curves."""

from collections.abc import Mapping, Sequence
from typing import Any

from jmt.reports.chart import Point, line_chart
from jmt.reports.diagram import Node, model_diagram
from jmt.reports.metrics import UNSCALED, metric_name
from jmt.reports.templating import render
from jmt.reports.text import duration

Epoch = Mapping[str, Any]

_TABLE_ONLY = ("mse", "uas_no_punctuation", "las_no_punctuation")
"""Metrics that would squash or crowd their task's chart."""


def training_report(
    name: str, nodes: Sequence[Node], history: Sequence[Epoch], summary: Mapping[str, Any]
) -> str:
    """A self-contained page, from the rows of ``metrics.jsonl`` and the run's summary."""
    tasks = dict.fromkeys(task for row in history for task in (*row["loss"], *row["dev"]))
    return render(
        "training.html",
        name=name,
        summary=summary,
        history=history,
        parameters=sum(node.parameters for node in nodes),
        time=duration(summary["seconds"]),
        cpu_time=duration(summary["cpu_seconds"]),
        diagram=model_diagram(nodes),
        charts={task: _charts(task, history, summary["best_epoch"]) for task in tasks},
    )


def _charts(task: str, history: Sequence[Epoch], best_epoch: int | None) -> list[str]:
    losses = [(row["epoch"], row["loss"][task]) for row in history if task in row["loss"]]
    scores: dict[str, list[Point]] = {}
    unit = "dev score"
    for row in history:
        for metric, value in row["dev"].get(task, {}).items():
            if metric in _TABLE_ONLY:
                continue
            if metric not in UNSCALED:
                value, unit = 100 * value, "dev score (%)"
            scores.setdefault(metric_name(metric), []).append((row["epoch"], value))
    return [
        line_chart(series, "epoch", label, width=440, height=220, mark=best_epoch)
        for label, series in (("loss", {"training loss": losses}), (unit, scores))
        if any(series.values())
    ]
