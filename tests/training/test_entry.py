"""``jmt.train`` from end to end, on data in memory."""

import json
import logging

import pytest

import jmt
from jmt import Pair, Sentence, UserError

SENTENCES = [
    Sentence(["Hello"], {"ner": ["O"]}, [0], ["root"], {"mood": "glad"}),
    Sentence(
        ["Ann", "Lee", "left"],
        {"ner": ["B-PER", "I-PER", "O"]},
        [3, 1, 0],
        ["nsubj", "flat", "root"],
        {"mood": "sad"},
    ),
    Sentence(["Go", "!"], {"ner": ["O", "O"]}, [0, 1], ["root", "punct"], {"mood": "glad"}),
]
PAIRS = [
    Pair(SENTENCES[0], SENTENCES[1], {"likeness": 0.0}),
    {"first": "A dog barks", "second": ["It", "barks"], "scores": {"likeness": 0.9}},
    {"first": "Go!", "second": "Leave!", "scores": {"likeness": 1}},
]


@pytest.mark.parametrize(("size", "decoder"), [(1, "greedy"), (2, "constrained"), (3, "crf")])
def test_a_very_small_corpus_trains_with_default_settings(tmp_path, size, decoder):
    tasks = {
        "ner": {"type": "tagging", "train": SENTENCES[:size], "decoder": decoder},
        "tree": {"type": "dependency", "train": SENTENCES[:size]},
        "mood": {"type": "classification", "train": SENTENCES[:size]},
        "likeness": {"type": "similarity", "train": PAIRS[:size]},
    }
    config = {"tasks": tasks, "encoder": {"units": 4}, "training": {"epochs": 2}}
    pair = jmt.train(config, tmp_path, device="cpu").compare("Ann went home", "Bye")
    assert 0 <= pair.scores["likeness"] <= 1
    assert pair.first.labels["mood"] in ("glad", "sad")
    assert (len(pair.first.tags["ner"]), pair.first.heads.count(0)) == (3, 1)
    assert "NaN" not in (tmp_path / "metrics.jsonl").read_text()


def test_a_model_learns_its_data_and_misses_labels_only_in_dev(quick_config, tmp_path):
    config = quick_config(epochs=20, patience=None)
    config["encoder"] = {"units": 8, "input_dropout": 0, "vertical_dropout": 0}
    unseen = {"words": ["Dogs", "bark"], "tags": {"pos": ["N", "NEW"]}}
    config["tasks"]["pos"]["dev"] = [unseen]
    (sentence,) = jmt.train(config, tmp_path, device="cpu")("Dogs bark")
    assert (sentence.tags["pos"][0], sentence.tags["chunk"]) == ("N", ["B-NP", "B-VP"])
    assert json.loads((tmp_path / "summary.json").read_text())["dev"]["pos"]["accuracy"] == 0.5


def test_overlap_between_tasks_is_reported(quick_config, tmp_path, caplog):
    config = quick_config(epochs=1)
    examples = config["tasks"]["pos"]["train"]
    config["tasks"]["pos"] |= {"train": examples[:1], "test": examples[1:]}
    with caplog.at_level(logging.INFO, "jmt"):
        jmt.train(config, tmp_path, device="cpu")
    (report,) = [message for message in caplog.messages if "also in" in message]
    assert report.startswith("pos: ") and "2 in that of chunk" in report
    assert "pos: 1 training, 3 dev and 2 test examples." in caplog.messages


@pytest.mark.parametrize(
    ("kind", "example", "cause"),
    [
        ("tagging", "Dogs bark", "expected a Sentence"),
        ("tagging", {"words": []}, "no words"),
        ("tagging", {"words": ["a", "b"], "tags": {"task": ["X"]}}, "one tag per word"),
        ("tagging", {"words": ["a"], "tags": ["X"]}, "tags"),
        ("tagging", {"words": ["a"], "tags": {"task": [1]}}, "tag"),
        ("tagging", PAIRS[0], "one tag per word"),
        ("dependency", {"words": ["a"], "heads": [2], "relations": ["x"]}, "out of range"),
        ("dependency", {"words": ["a"], "heads": [1], "relations": ["x"]}, "cycle"),
        ("classification", {"text": "a"}, "label"),
        ("classification", {"text": "a", "labels": "yes"}, "label"),
        ("similarity", {"text": "a", "scores": {"task": float("nan")}}, "number"),
        ("similarity", {"text": "a", "scores": {"task": "high"}}, "number"),
    ],
)
def test_a_wrong_example_is_refused_before_anything_is_written(tmp_path, kind, example, cause):
    with pytest.raises(UserError, match=rf"^tasks\.task\.train\[0\]: .*{cause}"):
        jmt.train({"tasks": {"task": {"type": kind, "train": [example]}}}, tmp_path / "run")
    assert not (tmp_path / "run").exists()
