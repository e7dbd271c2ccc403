"""How far a long pass over words has come: a bar on a terminal, and a few lines in a log."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeRemainingColumn

logger = logging.getLogger(__name__)

_SECONDS_BETWEEN_LINES = 20


@contextmanager
def steps(description: str, total: int | None) -> Iterator[Callable[[int], None]]:
    """Give a function to call with the number of words that have just been done."""
    logger.info("%s.", description)
    console = Console(stderr=True)
    is_hidden = not (console.is_terminal and logger.isEnabledFor(logging.INFO))
    columns = (BarColumn(), TaskProgressColumn(), "{task.completed:,} words", TimeRemainingColumn())
    with Progress(
        *columns, console=console, transient=True, disable=is_hidden, speed_estimate_period=3600
    ) as bars:
        bar, said = bars.add_task("", total=total), time.monotonic()

        def advance(words: int) -> None:
            nonlocal said
            bars.advance(bar, words)
            if is_hidden and time.monotonic() > said + _SECONDS_BETWEEN_LINES:
                said, done = time.monotonic(), bars.tasks[0].completed
                logger.info("  %s", f"{done / total:.0%}" if total else f"{done:,} words")

        yield advance
