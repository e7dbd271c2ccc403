"""A training run from start to finish: epochs, dev scores, the best model, checkpoints."""

import json
import logging
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any

from jmt.config.schema import Config
from jmt.config.training import Training
from jmt.errors import UserError
from jmt.features.folder import write_blueprint
from jmt.features.runs import RECORD, SUMMARY, choose_folder, record_of
from jmt.files import locked, write_atomically
from jmt.inference.evaluation import evaluate
from jmt.inference.loading import load
from jmt.inference.model import Model
from jmt.inference.torch_backend import TorchBackend
from jmt.model.export import can_export, export_model
from jmt.model.weights import load_network
from jmt.reports.card import model_card
from jmt.reports.training import training_report
from jmt.training.best_epochs import BestEpochs
from jmt.training.caching import cache_features
from jmt.training.checkpoint import CHECKPOINT, History, restore_checkpoint, save_checkpoint
from jmt.training.description import describe_graph
from jmt.training.display import Display
from jmt.training.distillation import TAUGHT, take_lessons
from jmt.training.group import Group, join_group
from jmt.training.growth import Start, find_origins, inherit, read_start
from jmt.training.preparation import own_lessons, prepare
from jmt.training.resources import Resources, describe_hardware
from jmt.training.trainer import Diverged, Trainer

logger = logging.getLogger(__name__)


def train_into_folder(
    config: Config, out: Path | None = None, resume: bool = False, device: str | None = None
) -> Path:
    """Train a model, and return the folder that holds it."""
    if start := read_start(config):
        config = inherit(config, start)
    with join_group(device) as group:
        folder = group.from_lead(partial(choose_folder, config, out, resume))
        if group.from_lead((folder / SUMMARY).exists):
            logger.info("The run in %s has already finished.", folder)
            group.from_lead(partial(_tidy, config, folder))
            return folder
        run = Run(config, start, folder, group)
        try:
            with ExitStack() as stack:
                lock = locked(folder, "another process is training there")
                group.from_lead(partial(stack.enter_context, lock))
                run.begin()
                while not should_stop(run.history, config.training):
                    run.run_epoch()
                group.from_lead(run.finish)
        except Diverged as error:
            kept = (
                f"the best model so far is kept in {folder}" if run.history else "nothing is saved"
            )
            raise UserError(f"epoch {len(run.history) + 1}: {error}; {kept}") from None
    return folder


def _tidy(config: Config, folder: Path) -> None:
    """Remove what served only to resume."""
    BestEpochs(config, folder).keep_only([])
    for path in (folder / CHECKPOINT, folder / TAUGHT):
        if path.exists():
            path.unlink()


def should_stop(history: History, training: Training) -> bool:
    if len(history) >= training.epochs:
        return True
    recent = history[-training.patience :] if training.patience else []
    return len(recent) == training.patience and not any(record["best"] for record in recent)


class Run:
    """Every process of a group has one. What touches the folder runs in the lead."""

    def __init__(self, config: Config, start: Start | None, folder: Path, group: Group) -> None:
        self.config, self.folder, self.group = config, folder, group
        self.resources = Resources()
        prepared = group.lead_first(partial(prepare, config, start))
        self.data, network, self.course = prepared
        self.data_digest = prepared.digest()
        self.blueprint = network.to(group.device).blueprint
        origins = find_origins(start, network, self.data, config.training) if start else None
        lessons = own_lessons(self.blueprint, self.data)
        self.trainer = Trainer(network, lessons, config.training, group, origins)
        self.best_epochs = BestEpochs(config, folder)
        self.display = Display(config.training.epochs, is_shown=group.is_lead)
        self.history: History = []

    def begin(self) -> None:
        group, trainer = self.group, self.trainer
        self.history = group.from_lead(self._open_folder)
        if group.size > 1:
            trainer.load_state_dict(group.from_lead(trainer.state_dict))
        if self.course:  # Each round takes these first, so that gold labels have the last word.
            teach = partial(take_lessons, self.course, self.blueprint, self.data, self.data_digest)
            taught = group.from_lead(partial(teach, self.folder, trainer.training, group.device))
            trainer.lessons = {**taught, **trainer.lessons}
        cache_features(trainer, self.data)

    def run_epoch(self) -> None:
        for layer in self.trainer.network.tree_layers(self.data).values():
            layer.epoch = len(self.history) + 1
        with self.display.progress(len(self.history) + 1) as report:
            losses = self.trainer.train_epoch(len(self.history) + 1, report)
            self.history = self.group.from_lead(partial(self._close_epoch, losses))
        self.display.show_epoch(self.history[-1])

    def finish(self) -> None:
        """Export the best model, and score it as users will run it."""
        logger.info("Exporting the best model.")
        self._export()
        network = self.trainer.network
        device = "cpu" if can_export(network) else str(self.group.device)
        summary: dict[str, Any] = {
            "dev": self._dev_scores(load(self.folder, device=device)),
            "note": self.config.note,
            "best_epoch": self.best_epochs.chosen(self.history)[0],
            "epochs": len(self.history),
            "hardware": describe_hardware(self.group.device, self.group.size),
            **self.resources.used(),
        }
        page = training_report(self.config.name, describe_graph(network), self.history, summary)
        write_atomically(self.folder / "report.html", page)
        write_atomically(self.folder / "README.md", model_card(record_of(self.config), summary))
        write_atomically(self.folder / SUMMARY, json.dumps(summary, indent=1))
        _tidy(self.config, self.folder)

    def _export(self) -> None:
        """Its copy of the network, which may be gigabytes, is gone before the model is loaded."""
        network = load_network(self.blueprint, self.folder)
        self.best_epochs.average_into(network, self.history)
        if can_export(network):
            examples = [lesson.examples for lesson in self.trainer.lessons.values()]
            export_model(network, self.folder, examples if self.config.export == "int8" else None)

    def _open_folder(self) -> History:
        history = restore_checkpoint(self.folder, self.trainer, self.data_digest)
        if history:
            self.resources.continue_from(history[-1])
            logger.info("Resuming after epoch %d in %s", len(history), self.folder)
            self._write_metrics(history)
            return history
        write_atomically(self.folder / RECORD, json.dumps(record_of(self.config), indent=1))
        write_blueprint(self.blueprint, self.folder)
        trained = self.trainer.network.parameters_of(self.blueprint.plan(self.data))
        size = f"{sum(parameter.numel() for parameter in trained):,}"
        logger.info("Training %s parameters on %s into %s", size, self.group.device, self.folder)
        return []

    def _close_epoch(self, losses: dict[str, float]) -> History:
        """The best model is saved first: a run that dies before the checkpoint saves it again."""
        scores = self._dev_scores(Model(self.blueprint, TorchBackend(self.trainer.result)))
        selected = [self.config.training.select] if self.config.training.select else scores
        score = fmean(scores[name][self.blueprint.tasks[name].main_metric] for name in selected)
        record = {
            "epoch": len(self.history) + 1,
            "loss": losses,
            "dev": scores,
            "score": score,
            "best": all(score > earlier["score"] for earlier in self.history),
        }
        history = [*self.history, record | self.resources.used()]
        self.best_epochs.consider(self.trainer.result, history)
        save_checkpoint(self.folder, self.trainer, history, self.data_digest)
        self.best_epochs.keep_only(self.best_epochs.chosen(history))
        self._write_metrics(history)
        return history

    def _dev_scores(self, model: Model) -> dict[str, dict[str, float]]:
        gold = {name: splits.dev for name, splits in self.data.items()}
        return {name: result.scores for name, result in evaluate(model, gold).items()}

    def _write_metrics(self, history: History) -> None:
        lines = "".join(json.dumps(record) + "\n" for record in history)
        write_atomically(self.folder / "metrics.jsonl", lines)
