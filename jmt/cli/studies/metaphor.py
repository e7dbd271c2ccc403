"""``jmt study metaphor``."""

import logging
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from jmt.bundled import DATA
from jmt.cli.studies.options import Jobs, Quick, show, study_folder
from jmt.errors import UserError
from jmt.extras import require_extra

if TYPE_CHECKING:
    from jmt.studies.metaphor.spaces import Kind

logger = logging.getLogger(__name__)

_DEFAULT_SOURCE = "sentence-transformers/all-MiniLM-L6-v2"
_QUICK_TEXT = DATA / "sample" / "train.conllu"


def metaphor(
    vectors: Annotated[
        list[Path] | None,
        Option(metavar="PATH", help="A result of jmt vectors, or a text file of vectors."),
    ] = None,
    text: Annotated[
        list[Path] | None,
        Option(
            metavar="FILE", help="English text, a passage on each line, for count-based vectors."
        ),
    ] = None,
    source: Annotated[
        list[str] | None,
        Option(
            metavar="MODEL",
            help="A folder or hub id of a model whose input table gives the vectors. With no "
            f"other space, {_DEFAULT_SOURCE}.",
        ),
    ] = None,
    pair: Annotated[
        list[str] | None,
        Option(
            metavar="WORDS",
            help='Classify a pair such as "black humour" and show its words\' attributes, with the '
            "classifier that did best in cross-validation. May be repeated.",
        ),
    ] = None,
    shuffles: Annotated[
        int, Option(min=1, metavar="K", help="How often to repeat the control with shuffled norms.")
    ] = 3,
    quick: Quick = False,
    out: Annotated[
        Path | None,
        Option(
            metavar="DIR",
            help="Where results go, and runs are kept to resume from. By default a folder under "
            "runs/, which is the same for the same spaces and --shuffles.",
        ),
    ] = None,
    jobs: Jobs = None,
) -> None:
    """Tell metaphorical adjective-noun pairs from literal ones.

    Each of --vectors, --text and --source adds a space of word vectors, and may be repeated. With
    none, the source is MiniLM, which takes about a CPU minute. In each space, an SVM is tested on
    the vectors, and on the attributes that they predict. Tsvetkov's pairs and McRae's norms (for
    non-commercial use) are downloaded.
    """
    from rich.console import Console

    from jmt.studies.metaphor.saved import Judge, chosen_system

    given: list[tuple[Kind, str]] = [("vectors", str(own.resolve())) for own in vectors or ()]
    given += [("text", str(own.resolve())) for own in text or ()]
    given += [("source", own) for own in source or ()]
    spaces = given or [("text", str(_QUICK_TEXT)) if quick else ("source", _DEFAULT_SOURCE)]
    # No name proves that a space is a published one, so only --out leads to results/.
    folder = study_folder("metaphor", out, quick, changes=(spaces, shuffles))

    # --pair alone starts the study only in a folder of its own: --out may hold another's figures.
    if given or not pair or not (out or chosen_system(folder)):
        require_extra("statistics")
        from jmt.studies.metaphor.study import run_study

        show(run_study(spaces, folder, quick, shuffles, jobs), folder, quick)
    if pair:
        if not (chosen := chosen_system(folder)):
            cause = "--pair needs the study to have been run there"
            raise UserError(f"{folder}: {cause}; without --out, it runs the study first")
        logger.info("Using the classifier on %s from %s", chosen["space"], folder)
        judge = Judge.load(folder / chosen["folder"])
        for sheet in [*map(judge.sheet, pair)]:
            Console().print(sheet.for_terminal(), "")
