"""What a person sees of a run, on standard error."""

import logging
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from datetime import timedelta
from typing import Any, TypeVar

from rich import progress
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeRemainingColumn

from jmt.reports.scores import scores_table

logger = logging.getLogger(__name__)

Item = TypeVar("Item")


def track(items: Iterable[Item], description: str, total: int) -> Iterable[Item]:
    """A bar for slow work before the first epoch."""
    logger.info("%s.", description)
    console = Console(stderr=True)
    is_hidden = not (console.is_terminal and logger.isEnabledFor(logging.INFO))
    return progress.track(items, "", total, console=console, transient=True, disable=is_hidden)


class Display:
    def __init__(self, epochs: int, is_shown: bool) -> None:
        self._epochs = epochs
        self._console = Console(stderr=True, quiet=not is_shown)

    @contextmanager
    def progress(self, epoch: int) -> Iterator[Callable[[str, float], None]]:
        """Bars for the epoch and the run, moved by calls with a task and the epoch's share done."""
        columns = ("{task.description}", BarColumn(), TaskProgressColumn(), TimeRemainingColumn())
        is_hidden = not self._console.is_terminal
        with Progress(
            *columns, "left", console=self._console, transient=True, disable=is_hidden
        ) as bars:
            run_bar = bars.add_task(
                f"{self._epochs} epochs", total=self._epochs, completed=epoch - 1
            )
            epoch_bar = bars.add_task("", total=1)

            def report(task: str, share_done: float) -> None:
                bars.update(run_bar, completed=epoch - 1 + share_done)
                bars.update(
                    epoch_bar, completed=share_done, description=f"epoch {epoch}: {task:12}"
                )

            yield report

    def show_epoch(self, record: Mapping[str, Any]) -> None:
        epoch, seconds = record["epoch"], record["seconds"]
        left = timedelta(seconds=round(seconds / epoch * (self._epochs - epoch)))
        title = f"Epoch {epoch} of {self._epochs}, dev{' (best)' * record['best']}; {left} left"
        self._console.print(scores_table(record["dev"], title, record["loss"]))
