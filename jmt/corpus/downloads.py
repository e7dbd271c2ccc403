"""Downloading files so that each appears whole and verified, or not at all."""

import hashlib
import shutil
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from jmt.errors import UserError
from jmt.files import checksum

_TIMEOUT_SECONDS = 30


@dataclass(frozen=True)
class RemoteFile:
    """A file's name on disk, its checksum, and the URL of it or of an archive that holds it."""

    name: str
    url: str
    sha256: str

    @property
    def in_archive(self) -> bool:
        return self.url.endswith((".zip", ".tar.gz"))


def verify(file: RemoteFile, folder: Path) -> None:
    """Refuse a file in ``folder`` that is not the published one."""
    path = folder / file.name
    try:
        found = checksum(path)
    except OSError as error:
        raise UserError(f"{path}: cannot be read ({error.strerror})") from None
    if found != file.sha256:
        raise UserError(
            f"{path}: not the published file (its SHA-256 is {found}, not {file.sha256}); "
            "move it away to download it again, or give its path in the config to use it as it is"
        )


def download(files: Sequence[RemoteFile], folder: Path) -> None:
    """Download files into ``folder``, fetching each URL once."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        scratch = tempfile.TemporaryDirectory(prefix=".download-", dir=folder)
    except OSError as error:
        cause = f"cannot write to {folder} ({error.strerror}); set JMT_DATA to a writable folder"
        raise UserError(f"{cause}, or {_how_to_place(files, folder)}") from None
    with scratch:
        for done, file in enumerate(files):
            try:
                _download_one(file, Path(scratch.name)).replace(folder / file.name)
            except (OSError, EOFError, zlib.error, zipfile.BadZipFile, tarfile.TarError) as error:
                cause = f"could not download {file.url} ({_reason(error)}); try again"
                raise UserError(f"{cause}, or {_how_to_place(files[done:], folder)}") from None


def _download_one(file: RemoteFile, scratch: Path) -> Path:
    import pooch

    fetched = scratch / hashlib.sha256(file.url.encode()).hexdigest()
    if not fetched.exists():
        pooch.HTTPDownloader(timeout=_TIMEOUT_SECONDS, chunk_size=1 << 16)(file.url, fetched, None)
    if file.in_archive:
        fetched = _extract(fetched, file, scratch / file.name)
    if checksum(fetched) != file.sha256:
        raise OSError(f"what arrived as {file.name} does not have the published checksum")
    return fetched


def _extract(archive: Path, file: RemoteFile, target: Path) -> Path:
    """Copy out one member, from whatever folder; no path in the archive is ever written to."""
    with target.open("wb") as output:
        if file.url.endswith(".zip"):
            with zipfile.ZipFile(archive) as zipped:
                member = zipped.open(_find_member(zipped.namelist(), file.name))
                shutil.copyfileobj(member, output)
        else:
            with tarfile.open(archive, "r:gz") as tarred:
                names = [entry.name for entry in tarred if entry.isfile()]
                if content := tarred.extractfile(_find_member(names, file.name)):
                    shutil.copyfileobj(content, output)
    return target


def _find_member(members: Sequence[str], name: str) -> str:
    for member in members:
        if PurePosixPath(member).name == name:
            return member
    raise OSError(f"the archive holds no {name}")


def _reason(error: Exception) -> str:
    import requests

    if isinstance(error, requests.ConnectionError | requests.Timeout):
        return "the server cannot be reached"
    if isinstance(error, requests.exceptions.ChunkedEncodingError):
        return "the connection broke off"
    return str(error)


def _how_to_place(files: Sequence[RemoteFile], folder: Path) -> str:
    sources = [
        f"  {file.name}, {'unpacked from' if file.in_archive else 'from'} {file.url}"
        for file in files
    ]
    return "\n".join([f"put these files in {folder} yourself:", *sources])
