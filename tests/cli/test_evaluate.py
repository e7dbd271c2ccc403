import json
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest
from udtools import udeval

KEYS = {
    "upos": {"accuracy"},
    "pos": {"accuracy"},
    "chunk": {"f1"},
    "dependency": {"uas", "las"},
    "relatedness": {"mse", "pearson", "spearman"},
    "entailment": {"accuracy"},
}


@pytest.fixture
def evaluate(cli, model_folder):
    return partial(cli, "evaluate", "--model", model_folder)


def test_json_has_the_public_keys_as_fractions(evaluate):
    status, out, err = evaluate("--json")
    scores = json.loads(out)
    assert (status, err, list(scores)) == (0, "", list(KEYS))
    for task, keys in KEYS.items():
        assert keys <= scores[task].keys()
        assert all(-1 <= scores[task][key] <= 1 for key in keys - {"mse"})


def test_the_scores_are_the_official_ones_of_what_predict_writes(
    cli, evaluate, model_folder, slices
):
    gold = slices / "test.conllu"
    predicted = cli("predict", gold, "--model", model_folder, "--output", "conllu").out
    Path("predicted.conllu").write_text(predicted, encoding="utf-8")
    official = udeval.evaluate(*map(udeval.load_conllu_file, (str(gold), "predicted.conllu")))
    scores = json.loads(evaluate("--json").out)
    ours = [scores["upos"]["accuracy"], scores["pos"]["accuracy"]]
    ours += [scores["dependency"]["uas"], scores["dependency"]["las"]]
    assert ours == pytest.approx([official[key].f1 for key in ("UPOS", "XPOS", "UAS", "LAS")])


@pytest.mark.parametrize(
    ("file", "asked", "scored"),
    [
        ("dev.conllu", [], ["upos", "pos", "dependency"]),
        ("dev.chunks.txt", ["--task", "chunk"], ["chunk"]),
        ("dev.pairs.tsv", ["--task", "relatedness", "--task", "entailment"], list(KEYS)[4:]),
    ],
)
def test_a_given_file_scores_as_the_same_split_did(
    evaluate, model_folder, slices, file, asked, scored
):
    dev = json.loads((model_folder / "summary.json").read_text())["dev"]
    scores = json.loads(evaluate("--json", "--data", slices / file, *asked).out)
    assert scores == {task: dev[task] for task in scored}


def test_the_table_and_its_breakdown(evaluate):
    status, out, _ = evaluate("--task", "upos", "--task", "entailment", "--labels")
    assert status == 0
    assert "NOUN" in out and "entailment" in out and "dependency" not in out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--task tags", "'tags'"),
        ("--split train", "--split"),
        ("--data absent.conllu", "absent.conllu"),
        ("--data {}/dev.pairs.tsv", "--task"),
        ("--data {}/dev.conllu --task entailment", "dev.conllu"),
        ("--data {}/dev.chunks.txt --task dependency", "dev.chunks.txt"),
    ],
)
def test_a_mistake_is_named(refusal, model_folder, slices, arguments, cause):
    filled = [argument.format(slices) for argument in arguments.split()]
    assert cause in refusal("evaluate", "--model", model_folder, *filled)


def test_the_module_is_the_same_command(evaluate, model_folder):
    arguments = ["--task", "entailment", "--json"]
    command = [sys.executable, "-m", "jmt.evaluate", "--model", model_folder, *arguments]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert (done.returncode, done.stdout, done.stderr) == evaluate(*arguments)
