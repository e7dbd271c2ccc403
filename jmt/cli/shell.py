"""``jmt predict`` on a terminal: a prompt that answers each line."""

import logging
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from importlib import import_module

from jmt.cli.answers import Answers
from jmt.corpus.files import SURROGATE
from jmt.corpus.sentence import Example
from jmt.errors import UserError
from jmt.inference.given import check_input
from jmt.inference.model import Model

logger = logging.getLogger(__name__)

_PAIR_MARK = " || "


def converse(model: Model, tasks: Sequence[str] | None, vectors: bool) -> Answers:
    """The results of each line, until Ctrl-D or Ctrl-C. A bad line ends nothing."""
    check_input(model.plan(tasks, vectors, of_pairs=bool(model.pair_tasks)), "text")
    pairs = f", or two sentences with{_PAIR_MARK}between them" if model.pair_tasks else ""
    logger.info("Type some text%s. Ctrl-D ends.", pairs)
    return (_answer(model, line, tasks, vectors) for line in _typed_lines())


def _answer(
    model: Model, line: str, tasks: Sequence[str] | None, vectors: bool
) -> Sequence[Example]:
    first, mark, second = line.partition(_PAIR_MARK)
    try:
        if SURROGATE.search(line):
            raise UserError("that is not valid UTF-8")
        if mark and model.pair_tasks:
            return [model.compare(first, second, tasks, vectors)]
        return model(line, tasks, vectors)
    except UserError as error:
        logger.error("jmt: %s", error)
        return []


def _typed_lines() -> Iterator[str]:
    sys.stdin.reconfigure(encoding="utf-8", errors="surrogateescape")  # type: ignore[union-attr]
    is_shown = sys.stdout.isatty()
    if is_shown:
        with suppress(ImportError):
            import_module("readline")  # It gives ``input`` editing and a history.
    with suppress(EOFError, KeyboardInterrupt):
        while True:
            yield input("jmt> " if is_shown else "")
    print(file=sys.stderr)
