"""``--dry-run``: all that a run would check, and what it would train."""

from pathlib import Path

from rich.table import Table

from jmt.config.schema import Config
from jmt.features.runs import choose_folder
from jmt.model.devices import choose_device
from jmt.reports.plan import graph_table, tasks_table
from jmt.training.description import describe_graph
from jmt.training.growth import inherit, read_start
from jmt.training.preparation import prepare


def preview(
    config: Config, out: Path | None = None, resume: bool = False, device: str | None = None
) -> list[Table]:
    if start := read_start(config):
        config = inherit(config, start)
    choose_device(device)
    choose_folder(config, out, resume)
    data, network, _ = prepare(config, start)
    return [graph_table(describe_graph(network)), tasks_table(network.blueprint.tasks, data)]
