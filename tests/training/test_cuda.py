"""These run only where there is a GPU."""

import json
import pickle

import numpy as np
import pytest
import torch

import jmt
from jmt.config.loading import load_config
from jmt.training.run import train_into_folder
from jmt.training.trainer import Trainer

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")

TEXT = "Two dogs chase a red ball. It rains."


@pytest.mark.parametrize("precision", ["float32", "auto"])
@pytest.mark.parametrize("layer", ["residual", "lstm", "gru"])
def test_every_task_learns_and_the_model_runs_on_a_cpu(tiny_config, tmp_path, precision, layer):
    changes = [f"training.precision={precision}", f"encoder.type={layer}", "training.epochs=3"]
    changes += ["tasks.chunk.decoder=crf", "embeddings.letters.type=characters"]
    changes += ["tasks.relatedness.alignment=null"]
    model = jmt.train(tiny_config, tmp_path, overrides=changes, device="cuda")
    first, *_, last = map(json.loads, (tmp_path / "metrics.jsonl").read_text().splitlines())
    assert all(last["loss"][task] < first["loss"][task] for task in model.tasks)
    assert model(TEXT)[0].heads.count(0) == 1


def test_a_run_resumes(quick_config, tmp_path, monkeypatch):
    def train_epoch(trainer, epoch, *more, usual=Trainer.train_epoch):
        if epoch == 2:
            raise KeyboardInterrupt
        return usual(trainer, epoch, *more)

    config = load_config(quick_config(precision="auto"))
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Trainer, "train_epoch", train_epoch)
        train_into_folder(config, tmp_path, device="cuda")
    train_into_folder(config, tmp_path, resume=True, device="cuda")
    assert json.loads((tmp_path / "summary.json").read_text())["epochs"] == 3


def test_mixed_precision_predicts_nearly_what_a_cpu_does(model_folder):
    cpu, gpu = (jmt.load(model_folder, device=name, backend="torch") for name in ("cpu", "cuda"))
    expected = cpu.compare(TEXT, "A dog runs.", vectors=True)
    for model in (gpu, pickle.loads(pickle.dumps(gpu))):
        pair = model.compare(TEXT, "A dog runs.", vectors=True)
        assert pair.scores == pytest.approx(expected.scores, abs=0.05)
        np.testing.assert_allclose(pair.first.vector, expected.first.vector, atol=0.1)
