import errno
import json
import math
import os
import signal
import subprocess
import sys
from itertools import count

import pytest
import torch
from filelock import FileLock
from safetensors.torch import load_file

import jmt
from jmt.config.loading import load_config
from jmt.errors import UserError
from jmt.model.network import Network
from jmt.training import run
from jmt.training.trainer import Trainer

RECIPES = {
    "adamw": {"averaging": 0},
    "sgd": {"optimizer": "sgd", "decay": 0.3},
    "averaging": {"averaging": 0.9},
    "metal": {"optimizer": "rmsprop", "schedule": "shards", "average_epochs": 2},
}


@pytest.fixture(autouse=True)
def _no_export(monkeypatch):
    """Exporting takes most of a tiny run's time. Without graphs, a folder runs in torch."""
    monkeypatch.setattr(run, "export_model", lambda *_: None)


def train(config, folder, resume=False):
    run.train_into_folder(load_config(config), folder, resume, "cpu")
    return outcome(folder)


def history(folder):
    return list(map(json.loads, (folder / "metrics.jsonl").read_text().splitlines()))


def outcome(folder):
    """The best weights, and each epoch's losses and scores, to the last bit."""
    epochs = [(record["loss"], record["dev"]) for record in history(folder)]
    return (folder / "weights.safetensors").read_bytes(), epochs


def fail_at(patch, owner, name, call, error):
    """Let a function work, but for one call, counted from 1."""
    function, calls = getattr(owner, name), count(1)

    def failing(*arguments):
        if next(calls) == call:
            raise error
        return function(*arguments)

    patch.setattr(owner, name, failing)


def script_dev_scores(patch, **accuracies):
    """Replace the dev scores of the epochs, and then of the finished model."""
    rows = zip(*accuracies.values(), strict=True)

    def scores(*_):
        row = zip(accuracies, next(rows, [0] * len(accuracies)), strict=True)
        return {name: {"accuracy": value, "f1": value} for name, value in row}

    patch.setattr(run.Run, "_dev_scores", scores)


def test_the_seed_alone_decides_the_weights(quick_config, tmp_path):
    first, again, other = (
        train(quick_config(seed=seed), tmp_path / name)
        for name, seed in (("first", 1), ("again", 1), ("other", 2))
    )
    assert first == again
    assert first[0] != other[0]


@pytest.mark.parametrize("recipe", RECIPES)
@pytest.mark.parametrize("step", [2, 7, 12], ids=lambda step: f"step {step} of 12")
def test_resuming_after_ctrl_c_is_exact(quick_config, tmp_path, monkeypatch, recipe, step):
    config = quick_config(**RECIPES[recipe])
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        fail_at(patch, Trainer, "step", step, KeyboardInterrupt())
        train(config, tmp_path / "broken")
    assert train(config, tmp_path / "broken", resume=True) == train(config, tmp_path / "whole")


@pytest.mark.parametrize("recipe", RECIPES)
def test_resuming_after_a_full_disk_at_any_write_is_exact(
    quick_config, tmp_path, monkeypatch, recipe
):
    config, writes = quick_config(epochs=2, **RECIPES[recipe]), []
    monkeypatch.setattr(os, "fsync", writes.append)
    whole = train(config, tmp_path / "whole")
    assert len(writes) >= 8
    for write in range(1, len(writes) + 1):
        folder = tmp_path / str(write)
        with monkeypatch.context() as patch, pytest.raises(OSError, match=folder.name):
            fail_at(patch, os, "fsync", write, OSError(errno.ENOSPC, "No space left on device"))
            train(config, folder)
        assert not (folder / "summary.json").exists()
        if (folder / "weights.safetensors").exists():
            assert jmt.load(folder)("Dogs bark")[0].tags.keys() == {"pos", "chunk"}
        assert train(config, folder, resume=True) == whole


KILLED_BEFORE_ITS_SECOND_CHECKPOINT = """
import json, os, pathlib, signal, sys, torch, jmt

def replace(self, target, replace=pathlib.Path.replace):
    if target.name.startswith("checkpoint") and target.exists():
        os.truncate(self, 100)
        os.kill(os.getpid(), signal.SIGKILL)
    return replace(self, target)

pathlib.Path.replace = replace
torch.set_num_threads(1)
jmt.train(json.loads(sys.argv[1]), sys.argv[2], device="cpu")
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL")
def test_resuming_after_kill_9_in_the_middle_of_a_write_is_exact(quick_config, tmp_path):
    config, folder = quick_config(), tmp_path / "killed"
    command = [
        sys.executable,
        "-c",
        KILLED_BEFORE_ITS_SECOND_CHECKPOINT,
        json.dumps(config),
        folder,
    ]
    assert subprocess.run(command, timeout=300).returncode == -signal.SIGKILL
    assert len(history(folder)) == 1
    assert train(config, folder, resume=True) == train(config, tmp_path / "whole")
    assert sorted(os.listdir(folder)) == sorted(os.listdir(tmp_path / "whole"))  # noqa: PTH208


@pytest.fixture
def interrupted(quick_config, tmp_path, monkeypatch):
    """A run that was stopped in its second epoch."""
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        fail_at(patch, Trainer, "train_epoch", 2, KeyboardInterrupt())
        train(quick_config(), tmp_path)
    return tmp_path


def test_resuming_on_other_data_is_refused(quick_config, interrupted):
    config = quick_config()
    config["tasks"]["pos"]["train"] = config["tasks"]["pos"]["train"][:2]
    with pytest.raises(UserError, match="data has changed"):
        train(config, interrupted, resume=True)


def test_a_damaged_checkpoint_is_named(quick_config, interrupted):
    os.truncate(interrupted / "checkpoint.safetensors", 1000)
    with pytest.raises(UserError, match=r"checkpoint\.safetensors"):
        train(quick_config(), interrupted, resume=True)


def test_two_runs_cannot_share_a_folder(quick_config, interrupted):
    with FileLock(interrupted / ".lock"), pytest.raises(UserError, match="another process"):
        train(quick_config(), interrupted, resume=True)


def test_a_finished_run_is_never_overwritten(quick_config, tmp_path):
    train(quick_config(), tmp_path)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with pytest.raises(UserError, match="never overwritten"):
        train(quick_config(), tmp_path)
    with pytest.raises(UserError, match=r"training\.epochs"):
        train(quick_config(epochs=4), tmp_path, resume=True)
    train(quick_config(), tmp_path, resume=True)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_nan_stops_the_run_and_keeps_the_best_model(quick_config, interrupted, monkeypatch):
    def spoiled(*arguments, losses=Network.losses):
        return {task: loss * math.nan for task, loss in losses(*arguments).items()}

    before = outcome(interrupted)
    monkeypatch.setattr(Network, "losses", spoiled)
    with pytest.raises(UserError, match=r"epoch 2: .*NaN.*best model"):
        train(quick_config(), interrupted, resume=True)
    assert outcome(interrupted) == before
    assert math.isfinite(jmt.load(interrupted)("Dogs bark")[0].confidences["pos"][0])


def test_real_divergence_is_reported(quick_config, tmp_path):
    with pytest.raises(UserError, match="NaN"):
        train(quick_config(learning_rate=1e30), tmp_path)


def test_training_stops_when_patience_runs_out(quick_config, tmp_path, monkeypatch):
    scores = [0.5, 0.4, 0.6, 0.6, 0.5, 0.9]
    script_dev_scores(monkeypatch, pos=scores, chunk=scores)
    train(quick_config(epochs=6, patience=2), tmp_path)
    assert [record["best"] for record in history(tmp_path)] == [True, False, True, False, False]


@pytest.mark.parametrize(("select", "best"), [(None, 2), ("pos", 1), ("chunk", 3)])
def test_the_best_epochs_weights_are_kept(quick_config, tmp_path, monkeypatch, select, best):
    kept = []
    for epochs in (3, best):  # At a constant rate, a shorter run is the start of a longer one.
        script_dev_scores(monkeypatch, pos=[0.9, 0.8, 0.1], chunk=[0.1, 0.8, 0.9])
        folder = tmp_path / str(len(kept))
        kept.append(train(quick_config(epochs=epochs, decay=0, select=select), folder)[0])
        assert json.loads((folder / "summary.json").read_text())["best_epoch"] == best
    assert kept[0] == kept[1]


def test_the_final_model_is_the_mean_of_the_best_epochs(quick_config, tmp_path, monkeypatch):
    def weights(scores, **training):
        script_dev_scores(monkeypatch, pos=scores, chunk=scores)
        folder = tmp_path / str(len(scores))
        train(quick_config(epochs=len(scores), decay=0, **training), folder)
        assert not list(folder.glob("epoch*"))
        return load_file(folder / "weights.safetensors")

    first, third = weights([0.9]), weights([0.1, 0.2, 0.9])
    mean = {name: (first[name] + third[name]) / 2 for name in first}
    torch.testing.assert_close(weights([0.8, 0.5, 0.9, 0.6], average_epochs=2), mean)


def test_resuming_clears_what_a_run_left_as_it_finished(quick_config, tmp_path, monkeypatch):
    config = quick_config(average_epochs=2)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        fail_at(patch, run, "_tidy", 1, KeyboardInterrupt())
        train(config, tmp_path)
    train(config, tmp_path, resume=True)
    assert [path.name for path in tmp_path.glob("*.safetensors")] == ["weights.safetensors"]


def test_a_task_brings_the_features_that_its_supplier_needs(train, tmp_path):
    words = {"words": ["Dogs", "bark"], "tags": {"low": ["N", "V"], "high": ["a", "b"]}}
    low = [words | {"features": {"case": ["upper", "lower"]}}]

    def config(features):
        high = [words | {"features": features}]
        return {
            "embeddings": {"case": {"type": "feature"}, "tag": {"type": "feature", "task": "low"}},
            "encoder": {"type": "lstm", "units": 4},
            "layers": {"low": {"inputs": ["case"]}, "high": {"inputs": ["tag"]}},
            "tasks": {
                "low": {"type": "tagging", "train": low, "dev": low},
                "high": {"type": "tagging", "train": high, "dev": high},
            },
            "training": {"epochs": 1},
        }

    with pytest.raises(
        UserError, match=r"^tasks\.high\.features: .* feature case; give its column"
    ):
        train(config({"tag": ["N", "V"]}), tmp_path / "refused")
    folder = train(config({"tag": ["N", "V"], **low[0]["features"]}), tmp_path / "run")
    (sentence,) = jmt.load(folder).annotate(low, ["high"])
    assert sentence.tags.keys() == {"low", "high"}
