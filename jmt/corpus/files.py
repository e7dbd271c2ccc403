"""Files and standard input as text, plain or gzipped, with faults that name their place."""

import codecs
import gzip
import io
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import cast

from jmt.corpus.sentence import MAX_WORDS
from jmt.errors import UserError

MAX_LINE_LENGTH = 1_000_000
"""In characters. It bounds the memory that reading line by line can take."""

Line = tuple[int, str]
"""A line's number, counted from 1, and its text without the line end."""

SURROGATE = re.compile("[\ud800-\udfff]")
"""What Python puts in a string for an undecodable byte or half of a UTF-16 pair."""

_UTF_16 = re.compile(r"\0?[^\0]\0(?:[^\0]\0|[\r\n])")
"""Without a byte-order mark, Latin letters in UTF-16 would pass for UTF-8."""

_PIECE_BYTES = 1 << 16
_MARK_OF_JOINED_FILE = re.compile("^\ufeff+(?![ \t])")


def fault(path: Path | None, line: int | None, cause: str) -> UserError:
    """The error for a place in a file, or in standard input if ``path`` is None."""
    name = "standard input" if path is None else path
    return UserError(f"{name}: {cause}" if line is None else f"{name}, line {line}: {cause}")


def check_length(word_count: int, path: Path | None, line: int | None) -> None:
    """Refuse a sentence that is too long to model."""
    if word_count > MAX_WORDS:
        raise fault(path, line, f"the sentence has more than {MAX_WORDS:,} words; split it")


def extension(path: Path | None) -> str:
    """The lower-case extension that tells a file's format: ``.tsv`` for ``Pairs.TSV.gz``."""
    return "" if path is None else Path(path.name.lower().removesuffix(".gz")).suffix


def is_conllu(path: Path | None) -> bool:
    """CoNLL-X is read the same way."""
    return extension(path) in (".conllu", ".conllx")


def read_lines(path: Path | None, comment: str | None = None) -> Iterator[Line]:
    """Yield each line as soon as it has arrived, except those that start with ``comment``."""
    with open_bytes(path) as stream:
        text = io.TextIOWrapper(stream, encoding="utf-8-sig", errors="surrogateescape")
        try:
            lines = iter(lambda: text.readline(MAX_LINE_LENGTH), "")
            for number, line in enumerate(lines, start=1):
                if len(line) == MAX_LINE_LENGTH:
                    cause = f"the line has {MAX_LINE_LENGTH:,} characters or more; split it"
                    raise fault(path, number, cause)
                if number == 1 or not line.isascii():
                    _check_decoded(line, path, number)
                    line = _MARK_OF_JOINED_FILE.sub("", line)
                if not (comment and line.startswith(comment)):
                    yield number, line.removesuffix("\n")
        finally:
            if not text.closed:
                text.detach()  # Or it would close standard input.


def read_pieces(path: Path | None) -> Iterator[str]:
    """Yield the text in pieces of bounded size as it arrives, with its line ends untranslated."""
    with open_bytes(path) as stream:
        chunks = iter(lambda: stream.read1(_PIECE_BYTES), b"")
        line = 1
        for piece in codecs.iterdecode(chunks, "utf-8-sig", errors="surrogateescape"):
            _check_decoded(piece, path, line)
            line += piece.count("\n")
            yield piece


@contextmanager
def open_bytes(path: Path | None) -> Iterator[io.BufferedReader]:
    try:
        if path is None:
            # A buffer of our own: Python aborts if it exits while a thread waits in stdin's.
            buffer = io.BufferedReader(cast(io.BufferedReader, sys.stdin.buffer).raw)
            try:
                yield buffer
            finally:
                buffer.detach()
        else:
            with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as stream:
                yield cast(io.BufferedReader, stream)
    except FileNotFoundError:
        raise fault(path, None, "no such file") from None
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise fault(path, None, f"not a whole gzip file ({error})") from None
    except OSError as error:
        raise fault(path, None, f"cannot be read ({error.strerror})") from None


def _check_decoded(text: str, path: Path | None, first_line: int) -> None:
    if found := (first_line == 1 and _UTF_16.match(text)) or SURROGATE.search(text):
        line = first_line + text.count("\n", 0, found.start())
        raise fault(path, line, "the text is not valid UTF-8; save the file as UTF-8")
