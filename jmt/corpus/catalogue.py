"""The public corpora that configs can name, and where their files are kept."""

import logging
import os
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import yaml

from jmt.bundled import DATA
from jmt.corpus.downloads import RemoteFile, download, verify
from jmt.errors import UserError

logger = logging.getLogger(__name__)


def data_folder() -> Path:
    """The folder that holds all corpora: ``$JMT_DATA``, or the user's cache folder."""
    if chosen := os.environ.get("JMT_DATA"):
        return Path(chosen).expanduser()
    import platformdirs

    return platformdirs.user_cache_path("jmt", appauthor=False)


@dataclass(frozen=True)
class Corpus:
    """A corpus's terms, and the file of each of its splits."""

    name: str
    description: str
    licence: str
    credit: str
    files: dict[str, RemoteFile]

    @property
    def folder(self) -> Path:
        return data_folder() / self.name

    @property
    def splits(self) -> dict[str, Path]:
        """Where ``train``, ``dev`` and ``test`` are kept, for those that the corpus has."""
        return {split: self.folder / file.name for split, file in self.files.items()}

    @property
    def on_disk(self) -> bool:
        """Whether every file is there. Only ``fetch`` checks their contents."""
        return all(map(os.path.isfile, self.splits.values()))

    def fetch(self) -> None:
        """Verify the files that are there, and download the others."""
        missing = []
        for file in self.files.values():
            if os.path.lexists(self.folder / file.name):
                verify(file, self.folder)
            else:
                missing.append(file)
        if missing:
            logger.info("Downloading %s to %s", self.name, self.folder)
            logger.info("Licence: %s", self.licence)
            logger.info("Credit: %s", self.credit)
            download(missing, self.folder)


@cache
def catalogue() -> dict[str, Corpus]:
    """Every known corpus, by name."""
    entries = yaml.safe_load((DATA / "catalogue.yaml").read_text(encoding="utf-8"))
    corpora = {}
    for name, entry in entries.items():
        files = {split: RemoteFile(**file) for split, file in entry.pop("files").items()}
        corpora[name] = Corpus(name, files=files, **entry)
    return corpora


def find_corpus(name: str) -> Corpus:
    """The catalogue's entry of this name."""
    if name not in catalogue():
        raise UserError(f"there is no corpus {name!r}; the catalogue has {', '.join(catalogue())}")
    return catalogue()[name]
