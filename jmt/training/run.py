"""A training run from start to finish: epochs, dev scores, the best model, checkpoints."""

import json
import logging
from collections.abc import Mapping
from pathlib import Path
from statistics import fmean
from typing import Any

import torch
from filelock import FileLock, Timeout

from jmt.config.schema import Config
from jmt.config.training import Training
from jmt.errors import UserError
from jmt.features.folder import write_blueprint
from jmt.features.runs import RECORD, SUMMARY, choose_folder, record_of
from jmt.files import write_atomically
from jmt.inference.evaluation import evaluate
from jmt.inference.loading import load
from jmt.inference.model import Model
from jmt.inference.torch_backend import TorchBackend
from jmt.model.devices import choose_device
from jmt.model.export import export_model
from jmt.model.weights import load_network, save_weights
from jmt.reports.training import training_report
from jmt.tasks.data import Splits, digest
from jmt.training.checkpoint import CHECKPOINT, History, restore_checkpoint, save_checkpoint
from jmt.training.description import describe_graph
from jmt.training.display import Display
from jmt.training.preparation import build_network, load_data
from jmt.training.resources import Resources, describe_hardware
from jmt.training.trainer import Diverged, Trainer

logger = logging.getLogger(__name__)


def train_into_folder(
    config: Config, out: Path | None = None, resume: bool = False, device: str | None = None
) -> Path:
    """Train a model, and return the folder that holds it."""
    folder = choose_folder(config, out, resume)
    if (folder / SUMMARY).exists():
        logger.info("The run in %s has already finished.", folder)
        return folder
    run = Run(config, folder, choose_device(device))
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(folder / ".lock", timeout=0):
            run.start()
            while not should_stop(run.history, config.training):
                run.run_epoch()
            run.finish()
    except Timeout:
        raise UserError(f"{folder}: another process is training there") from None
    except Diverged as error:
        kept = f"the best model so far is kept in {folder}" if run.history else "nothing is saved"
        raise UserError(f"epoch {len(run.history) + 1}: {error}; {kept}") from None
    return folder


def should_stop(history: History, training: Training) -> bool:
    if len(history) >= training.epochs:
        return True
    recent = history[-training.patience :] if training.patience else []
    return len(recent) == training.patience and not any(record["best"] for record in recent)


class Run:
    def __init__(self, config: Config, folder: Path, device: torch.device) -> None:
        self.config, self.folder, self.device = config, folder, device
        self.resources = Resources()
        self.data: Mapping[str, Splits] = load_data(config)
        self.data_digest = digest(self.data)
        network = build_network(config, self.data).to(device)
        self.blueprint = network.blueprint
        examples = {name: splits.train for name, splits in self.data.items()}
        self.trainer = Trainer(network, examples, config.training)
        self.display = Display(config.training.epochs)
        self.history: History = []

    def start(self) -> None:
        self.history = restore_checkpoint(self.folder, self.trainer, self.data_digest)
        if self.history:
            self.resources.continue_from(self.history[-1])
            logger.info("Resuming after epoch %d in %s", len(self.history), self.folder)
            self._write_metrics()
            return
        write_atomically(self.folder / RECORD, json.dumps(record_of(self.config), indent=1))
        write_blueprint(self.blueprint, self.folder)
        size = sum(parameter.numel() for parameter in self.trainer.network.parameters())
        logger.info("Training %s parameters on %s into %s", f"{size:,}", self.device, self.folder)

    def run_epoch(self) -> None:
        """The best model is saved first: a run that dies before the checkpoint saves it again."""
        epoch = len(self.history) + 1
        with self.display.progress(epoch) as report:
            losses = self.trainer.train_epoch(epoch, report)
            scores = self._dev_scores(Model(self.blueprint, TorchBackend(self.trainer.result)))
        selected = [self.config.training.select] if self.config.training.select else scores
        score = fmean(scores[name][self.blueprint.tasks[name].main_metric] for name in selected)
        is_best = all(score > record["score"] for record in self.history)
        record = {"epoch": epoch, "loss": losses, "dev": scores, "score": score, "best": is_best}
        self.history.append(record | self.resources.used())

        if is_best:
            precision = torch.float16 if self.config.export == "int8" else torch.float32
            save_weights(self.trainer.result, self.folder, precision)
        save_checkpoint(self.folder, self.trainer, self.history, self.data_digest)
        self._write_metrics()
        self.display.show_epoch(self.history[-1])

    def finish(self) -> None:
        """Export the best model, and score it as users will run it."""
        logger.info("Exporting the best model.")
        network = load_network(self.blueprint, self.folder)
        calibration = [splits.train for splits in self.data.values()]
        export_model(network, self.folder, calibration if self.config.export == "int8" else None)
        summary: dict[str, Any] = {
            "dev": self._dev_scores(load(self.folder)),
            "note": self.config.note,
            "best_epoch": max(record["epoch"] for record in self.history if record["best"]),
            "epochs": len(self.history),
            "hardware": describe_hardware(self.device),
            **self.resources.used(),
        }
        page = training_report(self.config.name, describe_graph(network), self.history, summary)
        write_atomically(self.folder / "report.html", page)
        write_atomically(self.folder / SUMMARY, json.dumps(summary, indent=1))
        (self.folder / CHECKPOINT).unlink()

    def _dev_scores(self, model: Model) -> dict[str, dict[str, float]]:
        gold = {name: splits.dev for name, splits in self.data.items()}
        return {name: result.scores for name, result in evaluate(model, gold).items()}

    def _write_metrics(self) -> None:
        lines = "".join(json.dumps(record) + "\n" for record in self.history)
        write_atomically(self.folder / "metrics.jsonl", lines)
