import json
import re
import shlex
from pathlib import Path

import pytest
from safetensors.numpy import load_file

from jmt.corpus.catalogue import catalogue
from jmt.errors import UserError
from jmt.training import run
from jmt.training.trainer import Trainer

CONFIG = """\
encoder: {units: 4}
tasks:
  ner: {type: tagging, train: ner.txt}
training: {epochs: 2, precision: float32}
"""


@pytest.fixture(autouse=True)
def _project(cli):
    Path("project").mkdir()
    Path("project/mine.yaml").write_text(CONFIG)
    Path("project/ner.txt").write_text("Ann B-PER\nleft O\n\nSee O\nBo B-PER\n\nGo O\n")


def test_runs_are_numbered_and_the_newest_is_used(cli):
    status, out, err = cli("train", "project/mine.yaml")
    assert status == 0
    assert "ner" in out and "Epoch 1" not in out
    assert "Epoch 1" in err and "predict --model runs/mine " in err
    assert "<svg" in Path("runs/mine/report.html").read_text(encoding="utf-8")
    assert cli("train", "project/mine.yaml", "--set", "training.epochs=1").status == 0
    logs = [Path("runs", name, "metrics.jsonl").read_text() for name in ("mine", "mine-2")]
    assert [len(log.splitlines()) for log in logs] == [2, 1]

    status, out, err = cli("evaluate", "--split", "dev", "--json")
    assert (status, err) == (0, f"Using the model in {Path('runs/mine-2')}\n")
    assert json.loads(out) == json.loads(Path("runs/mine-2/summary.json").read_text())["dev"]
    assert "--split dev" in cli("evaluate").err
    assert "no task for pairs" in cli("predict", "--text", "Ann", "--text", "Bo").err
    Path("words.tsv").write_text("Ann\tB-PER\n")
    assert "say with --input" in cli("predict", "words.tsv").err
    Path("rows.csv").write_text("id,text\n7,Ann sleeps\n")
    assert json.loads(cli("predict", "rows.csv", "--output", "jsonl").out)["text"] == "Ann sleeps"


def test_ctrl_c_tells_how_to_resume(cli, refusal, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    command = ("train", "project/mine.yaml", "--out", "here")
    with monkeypatch.context() as patch:
        patch.setattr(Trainer, "step", interrupt)
        status, _, err = cli(*command)
    assert status == 130
    assert "--resume" in err
    assert "--resume" in refusal(*command)
    assert cli(*command, "--resume").status == 0
    assert "never overwritten" in refusal(*command)


@pytest.mark.parametrize(
    ("on_disk", "chosen", "other"), [(False, "sample", "english"), (True, "english", "sample")]
)
def test_the_default_config_follows_from_what_is_on_disk(cli, monkeypatch, on_disk, chosen, other):
    def stop(config, *_):
        raise UserError(f"given {config.name}")

    for corpus in catalogue().values() if on_disk else ():
        corpus.folder.mkdir(parents=True)
        for path in corpus.splits.values():
            path.touch()
    monkeypatch.setattr(run, "train_into_folder", stop)
    first, *_, last = cli("train").err.splitlines()
    assert first.startswith(f"Training {chosen}") and f"train {other}" in first
    assert last == f"jmt: given {chosen}"


def test_a_named_config_downloads_what_it_lacks_and_shows_the_licence(cli, monkeypatch):
    def offline(*_):
        raise UserError("offline")

    monkeypatch.setattr("jmt.corpus.catalogue.download", offline)
    status, _, err = cli("train", "paper")
    assert status == 2
    assert "Licence: " in err and err.endswith("offline\n")
    assert not Path("runs").exists()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--set training.epoch=1", "training.epoch: unknown key"),
        ("--set training.select=pos", "training.select: "),
        ("--set tasks.ner.corpus=none", "tasks.ner.corpus: "),
        ("--set tasks.ner.dev=absent.txt", "absent.txt"),
        ("--set tasks.ner.test=ragged.txt", "ragged.txt, line 3"),
        ("--set tasks.ner.layer=top", "tasks.ner.layer: "),
        ("--device abacus", "--device abacus"),
        ("--out project", "project: "),
        ("--out ragged.txt/run", "ragged.txt"),
    ],
)
def test_a_mistake_is_refused_before_a_run_begins(refusal, arguments, cause):
    Path("ragged.txt").write_text("Ann B-PER\nleft O\nagain\n")
    assert cause in refusal("train", "project/mine.yaml", *arguments.split())
    assert not Path("runs").exists()


def test_a_dry_run_shows_the_graph_and_the_data_and_writes_nothing(cli, refusal):
    command = ("train", "project/mine.yaml", "--set", "tasks.ner.dev=project/ner.txt")
    status, out, _ = cli(*command, "--dry-run")
    assert status == 0
    assert not Path("runs").exists()
    assert "B-PER E-PER I-PER O S-PER" in out and "residual BiLSTM, 4 units" in out
    assert re.search(r"ner\W+3\W+3\W", out)
    assert "tasks.ner.layer: " in refusal(*command, "--dry-run", "--set", "tasks.ner.layer=top")

    result = cli(*command, "--set", "training.average_epochs=5").out
    assert "mean of the 2 best epochs" in " ".join(result.split())
    size = sum(tensor.size for tensor in load_file("runs/mine/weights.safetensors").values())
    assert f"{size:,} parameters" in out


@pytest.mark.parametrize(
    ("graph", "can_serve"),
    [
        ("tasks: {alike: {type: similarity, train: pairs.tsv}}", True),
        (
            "embeddings: {tag: {type: feature}}\n"
            "tasks: {ner: {type: tagging, train: given.txt, features: {tag: 2}}}",
            False,
        ),
    ],
)
def test_the_suggested_commands_work(cli, graph, can_serve):
    Path("pairs.tsv").write_text("s1\ts2\tscore\na b\tc\t1\nd\te f\t2\ng\th\t3\n")
    Path("given.txt").write_text("Ann N B-PER\nleft V O\n\nSee V O\nBo N B-PER\n\nGo V O\n")
    rest = "encoder: {units: 4}\ntraining: {epochs: 1, precision: float32}"
    Path("other.yaml").write_text(f"{graph}\n{rest}")
    suggested = cli("train", "other.yaml").err.partition("Next, try:\n")[2]
    commands = [
        line[line.index("--model") - 1 :] for line in map(shlex.split, suggested.splitlines())
    ]
    assert [command[0] for command in commands] == ["predict", "evaluate"] + ["serve"] * can_serve
    for command in commands[:2]:
        assert cli(*("given.txt" if word == "FILE" else word for word in command)).status == 0


def test_a_dry_run_checks_the_folder_and_the_device(refusal):
    command = ("train", "project/mine.yaml", "--dry-run")
    assert "holds other files" in refusal(*command, "--out", "project")
    assert "abacus" in refusal(*command, "--device", "abacus")
