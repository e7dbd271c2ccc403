"""What a release has saved opens, whole, in every later one."""

import json
import shutil
from pathlib import Path

import pytest
from safetensors.torch import load_file

import jmt
from jmt.corpus.writing import to_json
from jmt.features.folder import FORMAT_VERSION

FIXTURES = Path(__file__).parent / "fixtures"


@pytest.fixture(params=range(1, FORMAT_VERSION + 1))
def saved(request, tmp_path):
    return shutil.copytree(FIXTURES / f"format-{request.param}", tmp_path / "saved")


def lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


@pytest.mark.parametrize("backend", ["onnx", "torch"])
def test_a_model_answers_as_it_did(saved, backend):
    def nearly(text):
        return pytest.approx(float(text), abs=0.05)

    model = jmt.load(saved / "model", backend=backend)
    answer = to_json(model.compare("The owls chase mice", "Yaks help cats", tasks=model.tasks))
    assert answer == json.loads((saved / "answer.json").read_text(), parse_float=nearly)


def test_an_interrupted_run_ends_as_it_would_have(saved):
    config = json.loads((saved / "config.json").read_text())
    for task in config["tasks"].values():
        kind = "pairs" if task["type"] in ("similarity", "classification") else "sentences"
        task["train"] = task["dev"] = lines(saved / f"{kind}.jsonl")
    jmt.train(config, out=saved / "interrupted", resume=True, device="cpu")

    folders = (saved / "interrupted", saved / "model")
    history, old_history = (lines(folder / "metrics.jsonl") for folder in folders)
    assert history[:3] == old_history[:3]
    weights, old_weights = (load_file(folder / "weights.safetensors") for folder in folders)
    assert weights.keys() == old_weights.keys()
    assert max((weights[name] - old_weights[name]).abs().max() for name in weights) < 0.01


def test_a_model_can_be_grown(saved):
    examples = [{"words": ["Yaks", "help"], "tags": {"size": ["big", "none"]}}]
    task = {"type": "tagging", "train": examples, "dev": examples}
    config = {"start_from": saved / "model", "tasks": {"size": task}, "training": {"epochs": 1}}
    (sentence,) = jmt.train(config, out=saved / "grown", device="cpu")("The owls chase mice")
    assert sentence.tags["upos"] == ["DET", "NOUN", "VERB", "NOUN"]
    assert len(sentence.tags["size"]) == 4
