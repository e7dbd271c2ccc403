"""``jmt predict`` on a terminal: a prompt that answers each line."""

import logging
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from importlib import import_module

from jmt.corpus.files import SURROGATE
from jmt.corpus.sentence import Example
from jmt.errors import UserError
from jmt.inference.model import Model

logger = logging.getLogger(__name__)

_PAIR_MARK = " || "


def converse(
    model: Model, tasks: Sequence[str] | None, vectors: bool
) -> Iterator[Sequence[Example]]:
    """Yield the results of each line, until the input ends. A bad line ends nothing."""
    if sys.stdout.isatty():
        with suppress(ImportError):
            import_module("readline")  # It gives ``input`` editing and a history.
    pairs = f", or two sentences with{_PAIR_MARK}between them" * bool(model.pair_tasks)
    logger.info("Type some text%s. Ctrl-D ends.", pairs)
    while (line := _ask()) is not None:
        first, mark, second = line.partition(_PAIR_MARK)
        try:
            if SURROGATE.search(line):
                raise UserError("that is not valid UTF-8")
            if mark and model.pair_tasks:
                yield [model.compare(first, second, tasks, vectors)]
            else:
                yield model(line, tasks, vectors)
        except UserError as error:
            logger.error("jmt: %s", error)


def _ask() -> str | None:
    try:
        return input("jmt> " if sys.stdout.isatty() else "")
    except EOFError:
        print(file=sys.stderr)
        return None
