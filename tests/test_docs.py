"""The docs' examples run, their links lead somewhere, and their tables are those of results/."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from jmt.cli.main import app
from jmt.config.loading import bundled_names, load_config
from jmt.tasks.registry import task_settings
from jmt.training.preview import preview

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "data/sample/README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"(?:`([\w.]+)`:\n\n)?^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


@pytest.fixture
def workplace(tmp_path, monkeypatch, model_folder, slices):
    """A folder with the files that the examples name. Its ``english`` is the tiny model."""
    shutil.copytree(model_folder, tmp_path / "runs" / "english")
    for split in ("train", "dev", "test"):
        shutil.copy(slices / f"{split}.conllu", tmp_path)
    shutil.copy(slices / "dev.chunks.txt", tmp_path / "ner.txt")
    shutil.copy(slices / "dev.pairs.tsv", tmp_path / "pairs.tsv")
    (tmp_path / "story.txt").write_text("It was late. Nobody came.")
    monkeypatch.chdir(tmp_path)
    return tmp_path


def run_command(line):
    """The commands that need no corpora, with training cut short."""
    found = re.match(r"(?:jmt|bash run\.sh) (predict|evaluate|export|train \w+\.yaml)(.*)", line)
    if not found:
        return 0
    arguments = shlex.split(found[1] + found[2].partition(" > ")[0], comments=True)
    quickly = ["--set", "training.epochs=1"] * (arguments[0] == "train")
    assert not app(arguments + quickly, standalone_mode=False)
    return 1


def run_block(name, language, text):
    """Return how many examples ran."""
    if name:
        Path(name).write_text(text, encoding="utf-8")
    elif language == "yaml":
        Path("example.yaml").write_text(text, encoding="utf-8")
        assert preview(load_config("example.yaml"))
    elif language == "python":
        Path("example.py").write_text(text, encoding="utf-8")
        environment = os.environ | {"OMP_NUM_THREADS": "1"}
        subprocess.run([sys.executable, "example.py"], check=True, env=environment, timeout=300)
    return sum(map(run_command, text.splitlines())) if language == "bash" else int(bool(language))


@pytest.mark.parametrize(
    "page",
    [
        "README.md",
        *(f"docs/{name}.md" for name in ["config", "own-task", "prediction", "server", "training"]),
    ],
)
def test_examples_run(page, workplace):
    blocks = BLOCK.findall((ROOT / page).read_text(encoding="utf-8"))
    assert sum(run_block(*block) for block in blocks) > 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in {
                re.sub(r"[^\w -]", "", own.lower()).replace(" ", "-") for own in headings
            }


@pytest.mark.parametrize("name", bundled_names())
def test_bundled_configs_are_valid(name):
    tasks = load_config(name).tasks
    assert all(task_settings(task, values) for task, values in tasks.items())


def test_tables_are_those_of_the_results():
    command = [sys.executable, ROOT / "benchmarks" / "tables.py", "--check"]
    assert subprocess.run(command, check=False).returncode == 0
