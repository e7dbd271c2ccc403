"""``jmt study paper``."""

from typing import Annotated

from typer import Argument, Option

from jmt.cli.options import Overrides
from jmt.cli.studies.options import Jobs, Out, Quick, Seeds, show, study_folder
from jmt.errors import UserError

_BASE = "paper-short"


def paper(
    config: Annotated[
        str | None,
        Argument(
            metavar="CONFIG",
            help="What each column changes: paper, or a config that extends it. "
            f"By default {_BASE}. The results of another go to results/paper-<config name>.",
        ),
    ] = None,
    tables: Annotated[
        list[int] | None,
        Option("--table", min=1, max=15, metavar="N", help="Only this table. May be repeated."),
    ] = None,
    seeds: Seeds = None,
    overrides: Overrides = None,
    quick: Quick = False,
    out: Out = None,
    jobs: Jobs = None,
) -> None:
    """Reproduce the 15 tables of the Joint Many-Task paper.

    Writes them as JSON, Markdown and LaTeX, with a verdict on each claim. Without --seeds, the
    single-task models and that of all five tasks get three seeds, and the others one.
    """
    from jmt.studies.paper.design import design
    from jmt.studies.paper.runs import Runs, quick_config
    from jmt.studies.paper.study import make_tables

    if quick and config:
        raise UserError("--quick has a config of its own; leave out either it or CONFIG")
    source, changes = quick_config() if quick else (config or _BASE, [])
    runs = Runs(source, [*changes, *(overrides or ())], seeds or (1 if quick else None))
    name = "paper" if config in (None, _BASE) else f"paper-{runs.base.name}"
    folder = study_folder(name, out, quick, overrides)
    show(make_tables(runs, sorted(set(tables or design().tables)), folder, jobs), folder, quick)
