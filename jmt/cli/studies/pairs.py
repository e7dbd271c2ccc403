"""``jmt study pairs``."""

import shlex
from typing import Annotated

from typer import Argument, Option

from jmt.cli.options import Overrides
from jmt.cli.studies.options import Jobs, Out, Quick, Seeds, show, study_folder

_BUNDLED = "pairs"
_STEPS, _QUICK_STEPS = 600, 20
_SEEDS = 2


def pairs(
    config: Annotated[
        str | None,
        Argument(
            metavar="CONFIG",
            help=f"Any config with two or more tagging tasks. By default {_BUNDLED}: ten English "
            "tasks, which are downloaded. The results of another go to results/pairs-<its name>.",
        ),
    ] = None,
    main: Annotated[
        str | None,
        Option(
            metavar="TASK",
            help="Only rank the auxiliaries of this task, on its dev data, and write a config "
            "for the best.",
        ),
    ] = None,
    steps: Annotated[
        int | None,
        Option(min=10, metavar="N", help=f"Batches for each task of a run. By default {_STEPS}."),
    ] = None,
    seeds: Seeds = None,
    overrides: Overrides = None,
    quick: Quick = False,
    out: Out = None,
    jobs: Jobs = None,
) -> None:
    """Find out which tagging tasks help each other.

    Trains each task alone and each pair on one shared layer, by default with two seeds, and says
    first how long that will take. Writes the gains as an HTML page, JSON, Markdown and a heat map.
    """
    from jmt.extras import require_extra

    require_extra("statistics")
    from jmt.config.loading import load_config
    from jmt.studies.pairs.page import conclusion
    from jmt.studies.pairs.recipe import quick_recipe
    from jmt.studies.pairs.study import study_pairs
    from jmt.studies.pairs.tables import main_sheets

    loaded = load_config(config or (quick_recipe() if quick else _BUNDLED), overrides or ())
    name = "pairs" if config in (None, _BUNDLED) else f"pairs-{loaded.name}"
    changes = (steps, overrides) if steps or overrides else None
    folder = study_folder(name, out, quick, changes)
    record = study_pairs(
        loaded,
        folder,
        steps=steps or (_QUICK_STEPS if quick else _STEPS),
        seeds=seeds or _SEEDS,
        main=main,
        workers=jobs or (1 if quick else None),
        repeats=5 if quick else 100,
    )
    show(main_sheets(record), folder, quick)
    print(conclusion(record))
    if main:
        print("To train that: jmt train", shlex.quote(str(folder / record["advice"]["config"])))
