"""A new type of task needs its task, its head and a line in the registry, and nothing else."""

import json
import random
import sys
from dataclasses import dataclass

import numpy as np
import pytest
import torch
from torch import nn

import jmt
from jmt.cli.evaluate import evaluate
from jmt.cli.predict import predict
from jmt.config.task import TaskSettings
from jmt.corpus.files import read_lines
from jmt.corpus.gold import Gold
from jmt.corpus.sentence import Sentence
from jmt.model.heads.base import IMPOSSIBLE, Head
from jmt.tasks.base import Task
from jmt.tasks.metrics import accuracy
from jmt.tasks.registry import TASK_TYPES


class KeywordSettings(TaskSettings):
    mark: str = "*"


@dataclass
class Keyword(Task[KeywordSettings]):
    """Picks one word of a sentence. In a file, each line is a sentence with that word marked."""

    settings_type = KeywordSettings
    head = "keyword_head:KeywordHead"

    @staticmethod
    def read(name, settings, path):
        sentences = []
        for _, line in read_lines(path):
            keyword = line.partition(settings.mark)[2].split()[0]
            words = line.replace(settings.mark, "").split()
            sentences.append(Sentence(words, labels={name: keyword}))
        return Gold(sentences, unlabelled=0)

    @staticmethod
    def fault(name, example):
        return None if example.labels.get(name) in example.words else "expected one of its words"

    @classmethod
    def from_examples(cls, name, settings, examples):
        return cls(name, settings, "sentence", labels=[])

    def targets(self, examples):
        return {"places": np.array([each.words.index(each.labels[self.name]) for each in examples])}

    def decode(self, outputs, lengths, examples, rescore):
        for sentence, place in zip(examples, outputs["scores"].argmax(-1), strict=True):
            sentence.labels[self.name] = sentence.words[place]

    def evaluate(self, gold, predicted):
        return accuracy(*([each.labels[self.name] for each in side] for side in (gold, predicted)))

    @property
    def main_metric(self):
        return "accuracy"

    def decisions(self, gold, predicted):
        yield gold.labels[self.name], predicted.labels[self.name]


class KeywordHead(Head):
    def __init__(self, task, sizes):
        super().__init__()
        self.score = nn.Linear(sizes.states, 1)

    def forward(self, inputs):
        scores = self.score(inputs.states)[..., 0]
        return {"scores": torch.where(inputs.mask, scores, IMPOSSIBLE).log_softmax(dim=-1)}

    def loss(self, outputs, mask, targets):
        return nn.functional.nll_loss(outputs["scores"], targets["places"], reduction="sum")


def test_it_is_trained_saved_loaded_run_and_scored(toy, tmp_path, monkeypatch, capsys):
    monkeypatch.setitem(TASK_TYPES, "keyword", Keyword)
    monkeypatch.setitem(sys.modules, "keyword_head", sys.modules[__name__])
    generator, path = random.Random(0), tmp_path / "keywords.txt"
    lines = [["dogs", "cats", "mice", generator.choice(["+see", "+help"])] for _ in range(40)]
    path.write_text("".join(" ".join(generator.sample(line, 4)) + "\n" for line in lines))
    config = {
        "encoder": {"units": 6},
        "tasks": {
            "upos": {"type": "tagging", "train": toy},
            "verb": {"type": "keyword", "train": path, "test": path, "mark": "+"},
        },
        "training": {"epochs": 2, "rounds": 2, "batch_size": 10, "learning_rate": 0.03},
    }
    folder = str(tmp_path / "run")
    jmt.train(config, out=folder, device="cpu", overrides=["training.precision=float32"])

    for backend in ("onnx", "torch"):
        found = jmt.load(folder, backend=backend).annotate(["dogs cats help mice dogs", "see cats"])
        assert [sentence.labels for sentence in found] == [{"verb": "help"}, {"verb": "see"}]
    capsys.readouterr()
    evaluate(folder, labels=True, as_json=True)
    assert json.loads(capsys.readouterr().out)["verb"]["accuracy"] == 1
    for output in ("table", "conllu", "jsonl", "html"):
        predict(texts=["dogs see cats"], folder=folder, output=output)
        assert "verb" in capsys.readouterr().out
    with pytest.raises(jmt.UserError, match=r"tasks\.verb\.marks: unknown key"):
        jmt.train(config, out=tmp_path / "other", overrides=["tasks.verb.marks=x"])
