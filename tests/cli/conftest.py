import logging
import os
import sys
from typing import NamedTuple

import pytest

from jmt.cli.main import main
from jmt.corpus import catalogue


class Result(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def cli(tmp_path, tmp_path_factory, monkeypatch, capsys):
    """Run a command in this process, in an empty folder, with no corpora and no downloads."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("JMT_DATA", str(tmp_path / "corpora"))
    monkeypatch.setenv("COLUMNS", "120")
    monkeypatch.setattr(catalogue, "download", lambda *_: pytest.fail("a download was started"))
    logger = logging.getLogger("jmt")
    for name in ("handlers", "propagate", "level"):  # The command sets these; have them put back.
        monkeypatch.setattr(logger, name, getattr(logger, name))

    def cli(*arguments, stdin=b""):
        typed = tmp_path_factory.getbasetemp() / "stdin"
        typed.write_bytes(stdin.encode() if isinstance(stdin, str) else stdin)
        capsys.readouterr()
        output = os.dup(1)  # After a system error, the command shuts it.
        try:
            with typed.open() as stream, pytest.raises(SystemExit) as stop:
                monkeypatch.setattr(sys, "stdin", stream)
                main(list(map(str, arguments)))
        finally:
            os.dup2(output, 1)
            os.close(output)
        return Result(stop.value.code, *capsys.readouterr())

    return cli


@pytest.fixture
def refusal(cli):
    """Run a command that must fail as a user's mistake does, and return its one message."""

    def refusal(*arguments, **options):
        status, out, err = cli(*arguments, **options)
        assert (status, out) == (2, "")
        assert "Traceback" not in err
        (message,) = [line for line in err.splitlines() if line.startswith(("jmt: ", "Error: "))]
        return message

    return refusal
