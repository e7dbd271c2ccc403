"""``--dry-run``: all that a run would check, and what it would train."""

from rich.table import Table

from jmt.config.schema import Config
from jmt.reports.plan import graph_table, tasks_table
from jmt.training.description import describe_graph
from jmt.training.growth import inherit, read_start
from jmt.training.preparation import prepare


def preview(config: Config) -> list[Table]:
    start = read_start(config)
    data, network, _ = prepare(inherit(config, start) if start else config, start)
    return [graph_table(describe_graph(network)), tasks_table(network.blueprint.tasks, data)]
