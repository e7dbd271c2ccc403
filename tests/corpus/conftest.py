import gzip
from collections.abc import Callable

import pytest

SAVED_AS: dict[str, Callable[[str], str]] = {
    "clean": lambda text: text,
    "byte-order mark": lambda text: "\ufeff" + text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "no final line end": lambda text: text.rstrip("\n"),
    "extra blank lines": lambda text: "\n \n" + text.replace("\n\n", "\n\n\n\n") + "\n\n",
    "blank lines of whitespace": lambda text: text.replace("\n\n", "\n \t\n"),
    "trailing spaces": lambda text: text.replace("\n", "  \n"),
}


@pytest.fixture
def write(tmp_path):
    """Save text or bytes under a name, gzipped if the name says so."""

    def write(name, content):
        data = content.encode() if isinstance(content, str) else content
        path = tmp_path / name
        path.write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
        return path

    return write


@pytest.fixture(params=SAVED_AS)
def resave(request):
    """Change a file's text in a way that must not change its meaning."""
    return SAVED_AS[request.param]
