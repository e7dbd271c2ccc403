"""Files that are whole or untouched, whatever interrupts or competes."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from jmt.errors import UserError


def write_atomically(path: Path, content: str | bytes) -> None:
    partial = path.with_name(f".{path.name}.partial")
    try:
        with partial.open("wb") as file:
            file.write(content.encode() if isinstance(content, str) else content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def locked(folder: Path, refusal: str) -> Iterator[None]:
    """Keep a folder to this process, or say ``refusal`` if another has it."""
    from filelock import FileLock, Timeout

    try:
        lock = FileLock(folder / ".lock").acquire(timeout=0)
    except Timeout:
        raise UserError(f"{folder}: {refusal}") from None
    with lock:
        yield


@contextmanager
def reading(path: Path) -> Iterator[Path]:
    """Report whatever goes wrong in reading a saved file as damage to that file."""
    try:
        yield path
    except UserError:
        raise
    except Exception as error:  # The libraries that parse these files share no narrower base.
        cause = str(error).partition("\n")[0]
        raise UserError(f"{path}: this file is missing, cut short or damaged ({cause})") from error


def checksum(path: Path) -> str:
    """The SHA-256 of a file."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
