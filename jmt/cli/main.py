"""The ``jmt`` command. Each subcommand imports what it needs when it runs, for a quick start."""

import logging
import os
import sys
from collections.abc import Sequence
from typing import Annotated

import typer

from jmt.cli.data import data
from jmt.cli.evaluate import evaluate
from jmt.cli.export import export
from jmt.cli.predict import predict
from jmt.cli.serve import serve
from jmt.cli.studies import study
from jmt.cli.train import train
from jmt.cli.vectors import vectors
from jmt.errors import UserError

app = typer.Typer(
    help="One small model for tagging, chunking, parsing, relatedness and entailment.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (train, evaluate, predict, serve, export, data, vectors):
    app.command()(command)
app.add_typer(study, name="study")


@app.callback(invoke_without_command=True)
def _options(
    version: Annotated[bool, typer.Option("--version", help="Show the version.")] = False,
) -> None:
    if version:
        from importlib import metadata

        print(metadata.version("joint-many-task"))
        raise typer.Exit


def main(arguments: Sequence[str] | None = None) -> None:
    """Results go to standard output, in UTF-8 whatever the locale; all else to standard error."""
    sys.stdout.reconfigure(encoding="utf-8", errors="replace", newline="\n")  # type: ignore[union-attr]
    logger = logging.getLogger("jmt")
    logger.handlers = [logging.StreamHandler()]
    logger.setLevel(logging.INFO)
    logger.propagate = False
    try:
        app(arguments, prog_name="jmt")
    except UserError as error:
        logger.error("jmt: %s", error)
        sys.exit(2)
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        logger.error("jmt: %s%s", place, error.strerror or error)
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # If it was the output, do not flush it again.
        sys.exit(2)
