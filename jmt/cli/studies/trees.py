"""``jmt study trees``."""

from typing import Annotated

from typer import Option

from jmt.cli.options import Overrides
from jmt.cli.studies import options

_PARSER, _SEEDS = "runs/english", 3


def trees(
    parser: Annotated[
        str | None,
        Option(
            metavar="DIR",
            help="A model with a dependency task, for the supervised orders and bracket F1. By "
            f"default {_PARSER}, which `jmt train english` makes; --quick trains a tiny one.",
        ),
    ] = None,
    quick: options.Quick = False,
    out: options.Out = None,
    seeds: options.Seeds = None,
    jobs: options.Jobs = None,
    overrides: Overrides = None,
) -> None:
    """Compare six orders in which a Tree-LSTM composes a sentence.

    Trains the config `trees` on SICK relatedness in each order, with three seeds.
    It scores them on the test pairs, and compares their trees with a parser's.
    That takes about 20 CPU minutes.
    """
    from jmt.studies.trees.experiment import run_study
    from jmt.studies.trees.report import check_folder, write_report

    if not quick:
        parser, seeds = parser or _PARSER, seeds or _SEEDS
    changes = (parser, seeds, overrides or [])
    is_published = changes == (_PARSER, _SEEDS, [])
    folder = options.study_folder("trees", out, quick, None if is_published else changes)
    check_folder(folder)
    outcome = run_study(folder, parser, quick, seeds or 1, overrides or (), jobs)
    options.show(write_report(outcome, folder), folder, quick)
