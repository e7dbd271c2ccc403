"""The package's folders form layers, and only the lower ones need torch."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

import jmt

PACKAGE = Path(jmt.__file__).parent
FOLDERS = [
    "config",
    "corpus",
    "tasks",
    "features",
    "reports",
    "model",
    "inference",
    "training",
    "studies",
    "cli",
]
EXCEPTIONS = {("sentence.py", "jmt.reports.pages")}
"""A notebook asks a sentence for its own picture."""


def imports(folder):
    for path in (PACKAGE / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from ((path.name, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.module == "jmt":
                yield from ((path.name, f"jmt.{alias.name}") for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield path.name, node.module


def test_every_folder_has_a_place():
    assert {path.parent.name for path in PACKAGE.glob("*/__init__.py")} <= set(FOLDERS)


@pytest.mark.parametrize("folder", FOLDERS)
def test_a_folder_imports_only_those_above_it(folder):
    place = FOLDERS.index(folder)
    barred = [f"jmt.{name}." for name in FOLDERS[place + 1 :]]
    barred += ["torch."] if place < FOLDERS.index("model") else []
    found = {(file, name) for file, name in imports(folder) if f"{name}.".startswith(tuple(barred))}
    assert found <= EXCEPTIONS


def test_importing_and_predicting_need_no_torch(model_folder):
    script = """
import sys, jmt
assert "numpy" not in sys.modules
model = jmt.load(sys.argv[1])
model("Dogs bark."), model("Dogs bark.", ["pos"]), model.compare("Dogs bark", "No")
from jmt.cli.main import main
try:
    main(["predict", "--model", sys.argv[1], "--text", "Dogs bark."])
finally:
    assert "torch" not in sys.modules
"""
    done = subprocess.run(
        [sys.executable, "-c", script, model_folder], capture_output=True, timeout=120
    )
    assert (done.returncode, done.stderr) == (0, b"")
    assert b"bark" in done.stdout


def test_every_public_name_exists():
    assert [getattr(jmt, name).__name__ for name in jmt.__all__] == jmt.__all__


def test_onnx_runtime_reports_nothing(model_folder, tmp_path):
    """With its telemetry on, it keeps a device id and a queue of events in the user's cache."""
    environment = {"HOME": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path)}
    script = "import sys, jmt; assert jmt.load(sys.argv[1])('Dogs bark.')"
    subprocess.run([sys.executable, "-c", script, model_folder], env=environment, check=True)
    assert not list(tmp_path.iterdir())
