"""What the studies' commands share."""

import logging
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

if TYPE_CHECKING:
    from jmt.reports.sheet import Sheet

logger = logging.getLogger(__name__)

Quick = Annotated[
    bool, Option("--quick", help="A tiny form on bundled data, to try it out. Needs no network.")
]
Out = Annotated[
    Path | None,
    Option(
        metavar="DIR",
        help="Where results go, and runs are kept to resume from. By default results/<study>; "
        "with --quick or changed settings, a folder under runs/.",
    ),
]
Seeds = Annotated[int | None, Option(min=1, metavar="K", help="How often to repeat each run.")]
Jobs = Annotated[
    int | None,
    Option(min=1, metavar="N", help="Runs at a time. By default one for each core, up to four."),
]


def study_folder(name: str, out: Path | None, quick: bool, changes: object = None) -> Path:
    """A trial with changed settings must not replace the results of the real run."""
    if out is None and changes and not quick:
        return Path("runs", f"{name}-{zlib.crc32(ascii(changes).encode()):08x}")
    return out or (Path("runs", f"{name}-quick") if quick else Path("results", name))


def show(sheets: Iterable["Sheet"], folder: Path, quick: bool) -> None:
    from rich.console import Console

    for sheet in sheets:
        Console().print(sheet.for_terminal(), "")
    if quick:
        logger.info(
            "This was a quick trial on stand-in data or settings. Its figures show nothing."
        )
    logger.info("The results are in %s", folder)
