"""Input from a pipe, grouped so that a fast writer gets full batches and a slow one no wait."""

from collections.abc import Iterator
from queue import Empty, Queue
from threading import Thread
from typing import Any, NamedTuple, TypeVar

Item = TypeVar("Item")

_READ_AHEAD = 256
_PAUSE_SECONDS = 0.05


def as_they_arrive(items: Iterator[Item]) -> Iterator[Iterator[Item]]:
    """Yield runs of items, ending a run wherever the input pauses. An error comes in its turn."""
    arrived: Queue[Any] = Queue(_READ_AHEAD)
    endings: list[Exception | None] = []

    def read() -> None:
        try:
            for item in items:
                arrived.put(item)
            arrived.put(_Ending(None))
        except Exception as error:
            arrived.put(_Ending(error))

    def run(item: Any) -> Iterator[Item]:
        while not isinstance(item, _Ending):
            yield item
            try:
                item = arrived.get(timeout=_PAUSE_SECONDS)
            except Empty:
                return
        endings.append(item.error)

    Thread(target=read, daemon=True).start()
    while not endings:
        yield run(arrived.get())
    if endings[0]:
        raise endings[0]


class _Ending(NamedTuple):
    error: Exception | None
