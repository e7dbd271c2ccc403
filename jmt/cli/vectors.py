"""``jmt vectors``."""

import json
import logging
import math
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from jmt.errors import UserError
from jmt.extras import require_extra
from jmt.studies.vectors.settings import Method

logger = logging.getLogger(__name__)

_DEFAULT_OUT = Path("runs", "vectors")


def vectors(
    text: Annotated[
        list[Path] | None,
        Argument(
            metavar="TEXT",
            help="UTF-8 text in any language that puts spaces between words, best with a paragraph "
            "on each line; or CoNLL-U. Plain or gzipped, or - for standard input.",
        ),
    ] = None,
    out: Annotated[Path, Option(metavar="DIR", help="A new or empty folder.")] = _DEFAULT_OUT,
    method: Annotated[
        Method,
        Option(
            help="subword: fastText's words with n-grams of 3 to 6 characters. paper: the separate "
            "word and n-gram tables of Hashimoto et al. skipgram: words alone."
        ),
    ] = "subword",
    width: Annotated[
        int, Option(min=1, max=10_000, metavar="N", help="Numbers in a vector.")
    ] = 100,
    epochs: Annotated[
        int | None,
        Option(min=1, metavar="N", help="By default 5 (paper: 1), and up to 20 on a small text."),
    ] = None,
    window: Annotated[
        int | None,
        Option(min=1, max=1000, metavar="N", help="Words on each side. By default 5 (paper: 1)."),
    ] = None,
    negatives: Annotated[
        int | None,
        Option(min=1, max=1000, metavar="N", help="For each context. By default 5 (paper: 15)."),
    ] = None,
    sample: Annotated[
        float | None,
        Option(
            min=0,
            max=0.5,
            metavar="X",
            help="Thin out words above this share of the text; 0 for none. By default 1e-4 "
            "(paper: 1e-5), and up to 1e-3 on a small text.",
        ),
    ] = None,
    min_count: Annotated[
        int | None,
        Option(min=1, metavar="N", help="Skip rarer words. By default 5 (paper: 10)."),
    ] = None,
    most_ngrams: Annotated[
        int, Option(min=1, metavar="N", help="Save only the n-grams that most words share.")
    ] = 200_000,
    seed: Annotated[
        int, Option(min=0, max=2**31, metavar="N", help="Settles the result, with --threads 1.")
    ] = 1,
    threads: Annotated[
        int | None, Option(min=1, metavar="N", help="Cores to use. By default all.")
    ] = None,
    evaluate: Annotated[
        Path | None,
        Option(
            metavar="PATH",
            help="Train nothing, but score a result's folder or any text file of vectors: by "
            "default on the catalogue's English sets, which are downloaded.",
        ),
    ] = None,
    similarity: Annotated[
        list[Path] | None,
        Option(metavar="FILE", help="Score on lines of two words and a rating. May be repeated."),
    ] = None,
    analogies: Annotated[
        list[Path] | None,
        Option(metavar="FILE", help="Score on lines of four words, a:b = c:d. May be repeated."),
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Print the scores as JSON.")] = False,
) -> None:
    """Train word and n-gram vectors from text, or score some.

    Training prints the lines with which a config starts from the result.
    """
    from jmt.studies.vectors.folder import config_lines
    from jmt.studies.vectors.questions import catalogue_sets, read_sets

    if bool(text) == bool(evaluate):
        raise UserError("give either text files to train on, or --evaluate and vectors to score")
    if evaluate and not evaluate.exists():
        raise UserError(f"{evaluate}: no such file or folder")
    if sample is not None and math.isnan(sample):
        raise UserError("--sample must be a number from 0 to 0.5")
    sets = read_sets(similarity or [], analogies or [])
    if as_json and not (sets or evaluate):
        raise UserError("--json prints scores; add --similarity or --analogies")
    if text:
        require_extra("vectors")
        from jmt.studies.vectors.run import train_vectors

        options = {"width": width, "epochs": epochs, "window": window, "negatives": negatives}
        options |= {"min_count": min_count, "most_ngrams": most_ngrams, "seed": seed}
        given = {key: own for key, own in (options | {"sample": sample}).items() if own is not None}
        sources = [None if str(path) == "-" else path for path in text]
        train_vectors(sources, out, method, threads, **given)
        logger.info("To start a config from these vectors, give it:")
        (logger.info if sets else print)(config_lines(out))
    if evaluate or sets:
        from rich.console import Console

        from jmt.studies.vectors.scoring import score_vectors, scores_sheet

        scores = score_vectors(evaluate or out, sets or catalogue_sets())
        if as_json:
            print(json.dumps(scores, indent=1, ensure_ascii=False))
        else:
            Console().print(scores_sheet(scores).for_terminal())
