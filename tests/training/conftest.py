import json

import pytest

from jmt.config.loading import load_config
from jmt.training import run
from jmt.training.trainer import Trainer


@pytest.fixture(scope="session")
def quick_config():
    """Make a config of two taggers on three sentences in memory, which trains in a moment."""
    rows = [
        ("Dogs bark", "N V", "B-NP B-VP"),
        ("The old cat sleeps", "D A N V", "B-NP I-NP I-NP B-VP"),
        ("Feed the dogs", "V D N", "B-VP B-NP I-NP"),
    ]
    examples = [
        {"words": words.split(), "tags": {"pos": pos.split(), "chunk": chunk.split()}}
        for words, pos, chunk in rows
    ]
    task = {"type": "tagging", "train": examples, "dev": examples}

    def quick_config(**training):
        defaults = {"epochs": 3, "batch_size": 2, "learning_rate": 0.05, "precision": "float32"}
        return {
            "embeddings": {name: {"type": name, "width": 4} for name in ("words", "ngrams")},
            "encoder": {"units": 4},
            "tasks": {"pos": dict(task), "chunk": dict(task)},
            "training": defaults | training,
            "export": "float32",
        }

    return quick_config


@pytest.fixture(scope="session")
def train():
    """Train a config on the CPU. Exporting would take most of the time, so it stays in torch."""

    def train(config, folder, resume=False):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(run, "export_model", lambda *_: None)
            return run.train_into_folder(load_config(config), folder, resume, "cpu")

    return train


@pytest.fixture(scope="session")
def interrupt(train):
    """Train a config until Ctrl-C comes at the start of an epoch."""

    def interrupt(config, folder, at_epoch=2):
        def train_epoch(trainer, epoch, *more, usual=Trainer.train_epoch):
            if epoch == at_epoch:
                raise KeyboardInterrupt
            return usual(trainer, epoch, *more)

        with pytest.MonkeyPatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(Trainer, "train_epoch", train_epoch)
            train(config, folder)
        return folder

    return interrupt


@pytest.fixture(scope="session")
def outcome():
    """A run's best weights, and each epoch's losses and scores, to the last bit."""

    def outcome(folder):
        records = map(json.loads, (folder / "metrics.jsonl").read_text().splitlines())
        epochs = [(record["loss"], record["dev"]) for record in records]
        return (folder / "weights.safetensors").read_bytes(), epochs

    return outcome
