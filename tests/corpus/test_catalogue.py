import hashlib
import io
import logging
import re
import tarfile
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from jmt.corpus.catalogue import Corpus, catalogue, find_corpus
from jmt.corpus.downloads import RemoteFile
from jmt.errors import UserError

NOT_FOR_TASKS = ("wordsim", "tsvetkov-metaphor", "mcrae")
"""Studies read these, by the names of their files' entries."""
CONTENTS = {"train": b"Go VB\n", "test": b"Stop VB\n"}


def zipped():
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as output:
        for split, content in CONTENTS.items():
            output.writestr(f"toy/{split}.txt", content)
    return archive.getvalue()


def tarred():
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w:gz") as output:
        for split, content in CONTENTS.items():
            entry = tarfile.TarInfo(f"toy/{split}.txt")
            entry.size = len(content)
            output.addfile(entry, io.BytesIO(content))
    return archive.getvalue()


BODIES = {
    "/train": CONTENTS["train"],
    "/test": CONTENTS["test"],
    "/toy.zip": zipped(),
    "/toy.tar.gz": tarred(),
    "/interrupted": CONTENTS["train"],
    "/changed": b"Something else\n",
    "/corrupt.zip": zipped()[:40],
    "/corrupt.tar.gz": tarred()[:60],
}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requested.append(self.path)
        if self.path not in BODIES:
            self.send_error(404)
            return
        body = BODIES[self.path]
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[:2] if self.path == "/interrupted" else body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch, tmp_path):
    monkeypatch.setenv("JMT_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requested = []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def toy(server, route="{split}"):
    files = {
        split: RemoteFile(
            name=f"{split}.txt",
            url=f"http://127.0.0.1:{server.server_port}/{route.format(split=split)}",
            sha256=hashlib.sha256(content).hexdigest(),
        )
        for split, content in CONTENTS.items()
    }
    return Corpus("toy", "A toy", licence="CC0", credit="Nobody", files=files)


@pytest.mark.parametrize(("route", "requests"), [("{split}", 2), ("toy.zip", 1), ("toy.tar.gz", 1)])
def test_download(server, caplog, route, requests):
    corpus = toy(server, route)
    assert not corpus.on_disk
    with caplog.at_level(logging.INFO):
        corpus.fetch()
    corpus.fetch()
    assert corpus.on_disk
    assert {path.stem: path.read_bytes() for path in corpus.folder.iterdir()} == CONTENTS
    assert len(server.requested) == requests
    assert "CC0" in caplog.text and "Nobody" in caplog.text


def test_only_what_is_missing_is_downloaded(server):
    corpus = toy(server)
    corpus.fetch()
    corpus.splits["train"].unlink()
    corpus.fetch()
    assert server.requested == ["/train", "/test", "/train"]


@pytest.mark.parametrize(
    "route", ["interrupted", "changed", "absent", "corrupt.zip", "corrupt.tar.gz"]
)
def test_a_failed_download_leaves_nothing_and_says_what_to_put_where(server, route):
    corpus = toy(server, route)
    with pytest.raises(UserError, match=f"train.txt, .*{route}") as raised:
        corpus.fetch()
    assert str(corpus.folder) in str(raised.value)
    assert list(corpus.folder.iterdir()) == []


def test_a_users_file_is_never_overwritten(server):
    corpus = toy(server)
    corpus.folder.mkdir(parents=True)
    corpus.splits["test"].write_bytes(b"Mine\n")
    with pytest.raises(UserError, match="not the published file"):
        corpus.fetch()
    assert (corpus.splits["test"].read_bytes(), server.requested) == (b"Mine\n", [])


def test_a_folder_that_cannot_be_written(server):
    corpus = toy(server)
    corpus.folder.parent.write_text("A file is in the way")
    with pytest.raises(UserError, match="set JMT_DATA"):
        corpus.fetch()


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(UserError, match=r"'ewt'.*ud-english-ewt"):
        find_corpus("ewt")


@pytest.mark.parametrize("name", catalogue())
def test_entries_are_complete(name):
    corpus = find_corpus(name)
    assert corpus.description and corpus.licence and corpus.credit
    assert name in NOT_FOR_TASKS or set(corpus.splits) <= {"train", "dev", "test"}
    assert all(re.fullmatch("[0-9a-f]{64}", file.sha256) for file in corpus.files.values())
