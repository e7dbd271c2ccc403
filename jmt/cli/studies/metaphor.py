"""``jmt study metaphor``."""

import logging
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from jmt.bundled import DATA
from jmt.cli.studies.options import Jobs, Out, Quick, show, study_folder
from jmt.errors import UserError
from jmt.extras import require_extra

if TYPE_CHECKING:
    from jmt.studies.metaphor.spaces import Kind

logger = logging.getLogger(__name__)

_HOW = """The shortest way to run it:
  jmt study metaphor --source sentence-transformers/all-MiniLM-L6-v2
The published run also needs some 10 million words of English (see docs/metaphor.md):
  jmt vectors TEXT --method skipgram --epochs 3 --out runs/vectors-skipgram
  jmt study metaphor --vectors runs/vectors-skipgram --text TEXT \\
    --source sentence-transformers/all-MiniLM-L6-v2"""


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
            help="A folder or hub id of a model whose input table gives the vectors, such as "
            "sentence-transformers/all-MiniLM-L6-v2.",
        ),
    ] = None,
    pair: Annotated[
        list[str] | None,
        Option(
            metavar="WORDS",
            help='Classify a pair such as "black humour" and show its words\' attributes, with the '
            "classifier that did best in cross-validation in the study under --out.",
        ),
    ] = None,
    shuffles: Annotated[
        int, Option(min=1, metavar="K", help="How often to repeat the control with shuffled norms.")
    ] = 3,
    quick: Quick = False,
    out: Out = None,
    jobs: Jobs = None,
) -> None:
    """Tell metaphorical adjective-noun pairs from literal ones.

    Each of --vectors, --text and --source adds a space of word vectors, and may be repeated. In
    each, an SVM is tested on the vectors, and on the attributes that they predict. Tsvetkov's
    pairs and McRae's norms (for non-commercial use) are downloaded.
    """
    from rich.console import Console

    from jmt.studies.metaphor.saved import Judge, chosen_system

    folder = study_folder("metaphor", out, quick)
    spaces: list[tuple[Kind, str]] = [("vectors", str(own.resolve())) for own in vectors or ()]
    spaces += [("text", str(own.resolve())) for own in text or ()]
    spaces += [("source", own) for own in source or ()]
    if quick and not spaces and not (pair and chosen_system(folder)):
        spaces = [("text", str(DATA / "sample" / "train.conllu"))]
    if spaces:
        require_extra("statistics")
        from jmt.studies.metaphor.study import run_study

        show(run_study(spaces, folder, quick, shuffles, jobs), folder)
    elif not pair:
        raise UserError(f"the study needs --vectors, --text or --source. {_HOW}")
    if pair:
        if not (chosen := chosen_system(folder)):
            raise UserError(f"{folder}: --pair needs the study to have been run there. {_HOW}")
        logger.info("Using the classifier on %s from %s", chosen["space"], folder)
        judge = Judge.load(folder / chosen["folder"])
        for sheet in [*map(judge.sheet, pair)]:
            Console().print(sheet.for_terminal(), "")
