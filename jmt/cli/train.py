"""``jmt train``."""

import errno
import logging
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from jmt.cli.options import Overrides
from jmt.errors import UserError

if TYPE_CHECKING:
    from jmt.config.schema import Config

logger = logging.getLogger(__name__)

_SECONDS_FOR_THE_LEAD = 60


def train(
    config: Annotated[
        str | None,
        Argument(
            metavar="CONFIG",
            help="A YAML file, a .conf of Metal, or a bundled name such as sample, english or "
            "paper. By default english if its corpora are on disk, and otherwise sample.",
        ),
    ] = None,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="The run's folder. By default runs/<config name>.")
    ] = None,
    overrides: Overrides = None,
    resume: Annotated[
        bool, Option("--resume", help="Carry on an interrupted run of the same command.")
    ] = False,
    dry_run: Annotated[
        bool,
        Option(
            "--dry-run", help="Check everything, and show the graph and the data. Train nothing."
        ),
    ] = False,
    device: Annotated[
        str | None, Option(metavar="D", help="Such as cpu or cuda. By default a GPU if any.")
    ] = None,
) -> None:
    """Train a model.

    The corpora that a named config lacks are downloaded.
    """
    from jmt.config.loading import load_config

    with _one_voice() as is_lead:
        settings = load_config(config or _default_config(), overrides or ())
        if dry_run:
            if is_lead:
                _show_plan(settings, out, resume, device)
            return

        from jmt.training.run import train_into_folder

        try:
            folder = train_into_folder(settings, out, resume, device)
        except OSError as error:
            if error.errno == errno.ENOSPC:
                logger.info("To carry on, free some space and repeat the command with --resume.")
            raise
        except KeyboardInterrupt:
            logger.info("Interrupted. To carry on, repeat the command with --resume.")
            raise
        if is_lead:
            _show_result(folder, settings.training.average_epochs)


@contextmanager
def _one_voice() -> Iterator[bool]:
    """Of torchrun's processes only the first speaks. Yield whether this is it.

    When it reports a mistake and exits, torchrun ends the others. One that is still there a
    while later has a mistake of its own to report.
    """
    if os.environ.get("RANK", "0") == "0":
        yield True
        return
    logging.getLogger("jmt").setLevel(logging.ERROR)
    try:
        yield False
    except (UserError, OSError):
        time.sleep(_SECONDS_FOR_THE_LEAD)
        raise


def _default_config() -> str:
    from jmt.config.loading import load_config
    from jmt.corpus.catalogue import find_corpus

    corpora = [find_corpus(task["corpus"]) for task in load_config("english").tasks.values()]
    if all(corpus.on_disk for corpus in corpora):
        logger.info(
            "Training english: its corpora are on disk. For a quick try: %s", _hint("train sample")
        )
        return "english"
    logger.info(
        "Training sample, on the bundled data. For real corpora: %s", _hint("train english")
    )
    return "sample"


def _show_plan(config: "Config", out: Path | None, resume: bool, device: str | None) -> None:
    from rich.console import Console

    from jmt.training.preview import preview

    for table in preview(config, out, resume, device):
        Console().print(table, "")


def _show_result(folder: Path, average_epochs: int) -> None:
    from rich.console import Console

    from jmt.cli.suggestions import next_commands
    from jmt.features.runs import read_summary
    from jmt.reports.scores import scores_table

    summary = read_summary(folder)
    title = f"Dev scores of epoch {summary['best_epoch']}, the best"
    if (averaged := min(average_epochs, summary["epochs"])) > 1:
        title = f"Dev scores of the mean of the {averaged} best epochs"
    Console().print(scores_table(summary["dev"], title))
    if summary["note"]:
        print(summary["note"])
    logger.info("\nThe model is in %s, with its curves in report.html. Next, try:", folder)
    for command in next_commands(folder):
        logger.info("  %s", _hint(command))


def _hint(arguments: str) -> str:
    """A command as this user would type it: run.sh says so when it is the way in."""
    return f"{os.environ.get('JMT_COMMAND', 'jmt')} {arguments}"
