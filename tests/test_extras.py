import tomllib
from pathlib import Path

import pytest

from jmt import extras
from jmt.errors import UserError


@pytest.fixture
def script(tmp_path, monkeypatch):
    """A stand-in for run.sh, in a world where the extra ``toy`` is not installed."""
    monkeypatch.setitem(extras._MODULES, "toy", ("json", "jmt_toy"))
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("JMT_RUN_SCRIPT", str(tmp_path / "run.sh"))
    return tmp_path / "run.sh"


def test_run_sh_installs_a_missing_extra_once(script):
    script.write_text('echo "$@" >> calls; touch jmt_toy.py')
    extras.require_extra("toy")
    extras.require_extra("toy")
    assert Path("calls").read_text() == "install toy\n"


@pytest.mark.parametrize("has_script", [False, True])
def test_otherwise_the_message_says_what_to_install(script, monkeypatch, has_script):
    script.write_text("exit 1")
    if not has_script:
        monkeypatch.delenv("JMT_RUN_SCRIPT")
    with pytest.raises(UserError, match=r"pip install 'PATH\[toy\]'"):
        extras.require_extra("toy")


def test_the_project_has_each_extra():
    project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())["project"]
    assert extras._MODULES.keys() <= project["optional-dependencies"].keys()
