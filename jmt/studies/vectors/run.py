"""From text files to a folder of vectors."""

import json
import logging
import shutil
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from jmt.corpus.files import fault
from jmt.errors import UserError
from jmt.files import locked
from jmt.inference.loading import usable_cores
from jmt.studies.vectors.folder import NGRAMS, RECORD, WORDS, write_vectors
from jmt.studies.vectors.progress import steps
from jmt.studies.vectors.settings import Method, Settings
from jmt.studies.vectors.text import Text, read_passages
from jmt.studies.vectors.training import Table, train_ngrams, train_subwords, train_words

logger = logging.getLogger(__name__)


def train_vectors(
    sources: Sequence[Path | None],
    out: Path,
    method: Method = "subword",
    threads: int | None = None,
    **given: Any,
) -> None:
    """Fill the new or empty folder ``out``.

    Args:
        sources: Files, with None for standard input.
        threads: By default one for each core. Only with one does a seed settle the result.
        given: Fields of `Settings`.
    """
    start = time.process_time()
    for source in filter(None, sources):
        if not source.exists():
            raise fault(source, None, "no such file")
    with _draft_of(out) as draft:
        blocks = _with_progress(read_passages(sources))
        text = Text.write(blocks if method == "paper" else map(str.lower, blocks), draft / "text")
        words = text.shards.total()
        settings = Settings.choose(method, words, **given)
        logger.info(
            "%s words; epochs %d, sample %g.", f"{words:,}", settings.epochs, settings.sample
        )

        tables = _train(text, settings, threads or usable_cores(), draft)
        for name, table in tables.items():
            if not np.isfinite(table.vectors).all():
                raise UserError(f"training diverged: {name} would hold numbers that are not finite")
            logger.info("Writing %s vectors to %s", f"{len(table.keys):,}", out / name)
            write_vectors(draft / name, *table)
        record = {
            "settings": asdict(settings),
            "words": words,
            "rows": {name: len(table.keys) for name, table in tables.items()},
            "cpu_seconds": round(time.process_time() - start, 1),
        }
        (draft / RECORD).write_text(json.dumps(record, indent=1) + "\n", encoding="utf-8")
        for name in (*tables, RECORD):
            (draft / name).replace(out / name)


def _train(text: Text, settings: Settings, threads: int, draft: Path) -> dict[str, Table]:
    if settings.method == "skipgram":
        return {WORDS: train_words(text, settings, threads)}
    if settings.method == "subword":
        return dict(zip((WORDS, NGRAMS), train_subwords(text, settings, threads), strict=True))
    lowercased = Text.write(map(str.lower, text.blocks()), draft / "lowercased")
    return {
        WORDS: train_words(lowercased, settings, threads),
        NGRAMS: train_ngrams(text, settings, threads),
    }


@contextmanager
def _draft_of(out: Path) -> Iterator[Path]:
    """A hidden folder to work in: beside the result, as the temporary folder may be in memory."""
    if out.exists() and not out.is_dir():
        raise UserError(f"{out}: it is a file; choose a new or empty folder for --out")
    out.mkdir(parents=True, exist_ok=True)
    if any(out.glob("[!.]*")):
        raise UserError(f"{out}: its files are never overwritten; choose another --out")
    with locked(out, "vectors are being trained there"):
        draft = out / ".unfinished-vectors"
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir()
        try:
            yield draft
        finally:
            shutil.rmtree(draft)


def _with_progress(blocks: Iterator[str]) -> Iterator[str]:
    with steps("Splitting the text into words", None) as advance:
        for block in blocks:
            advance(block.count(" ") + block.count("\n"))
            yield block
