"""What each process of ``test_torchrun.py`` does. One slow launch serves several tests."""

import errno
import json
import os
import sys
from contextlib import suppress
from pathlib import Path
from unittest.mock import patch

import torch
from filelock import FileLock
from safetensors.torch import save_file

from jmt.config.loading import load_config
from jmt.errors import UserError
from jmt.training import run
from jmt.training.group import Group, join_group
from jmt.training.preparation import own_lessons, prepare
from jmt.training.trainer import Trainer


def gradients(config, group):
    """For each task's batch of five examples, and of one, what the optimizer is given."""
    data, network, _ = prepare(config, None)
    for parameter in network.parameters():
        torch.nn.init.normal_(parameter, std=0.4)
    lessons, found = own_lessons(network.blueprint, data), {}
    trainer = Trainer(network.train(), lessons, config.training, group)
    trainer.optimizer.step = lambda rate: None
    for task, lesson in lessons.items():
        for size in (5, 1):
            loss = trainer.step(lesson, lesson.examples[:size], trainer.anchor(lesson), 0)
            found[f"{size} {task} loss"] = torch.tensor(loss)
            for name, parameter in network.named_parameters():
                if parameter.grad is not None:
                    found[f"{size} {task} {name}"] = parameter.grad.to_dense().clone()
            network.zero_grad()
    return found


def train(config, folder, resume=False, stop_at=None):
    """Return how many files this process wrote, and its last weights."""
    trainers = []

    def train_epoch(trainer, epoch, *more, usual=Trainer.train_epoch):
        trainers.append(trainer)
        if epoch == stop_at:
            raise KeyboardInterrupt
        return usual(trainer, epoch, *more)

    with (
        patch.object(Trainer, "train_epoch", train_epoch),
        patch.object(os, "fsync") as writes,
        suppress(KeyboardInterrupt),
    ):
        run.train_into_folder(config, folder, resume, "cpu")
    weights = [tensor.tolist() for tensor in trainers[-1].network.state_dict().values()]
    return {"writes": writes.call_count, "weights": weights}


def refusal(config, folder):
    try:
        run.train_into_folder(config, folder, True, "cpu")
    except (UserError, OSError) as error:
        return str(error)


def main(folder):
    run.export_model = lambda *_: None
    six_tasks, quick = (load_config(folder / name) for name in ("six.yaml", "quick.yaml"))
    with join_group("cpu") as group:
        save_file(gradients(six_tasks, group), folder / f"gradients-{group.rank}")
        if group.is_lead:
            save_file(gradients(six_tasks, Group(group.device)), folder / "gradients-alone")
        facts = {"whole": train(quick, folder / "whole")}
        train(quick, folder / "broken", stop_at=2)
        with FileLock(folder / "broken" / (".lock" if group.is_lead else ".other")):
            facts["locked"] = refusal(quick, folder / "broken")
        with patch.object(os, "fsync", side_effect=OSError(errno.ENOSPC, "No space left")):
            facts["full"] = refusal(quick, folder / "broken")
        facts["resumed"] = train(quick, folder / "broken", resume=True)
        (folder / f"facts-{group.rank}").write_text(json.dumps(facts))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
