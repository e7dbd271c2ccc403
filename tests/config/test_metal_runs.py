"""Configs like Metal's own are trained and used, and the manual's examples are run."""

import json
import logging
import re
import shlex
from pathlib import Path

import pytest

import jmt
from jmt.cli.main import main

MANUAL = Path(__file__).parents[2] / "docs" / "metal.md"
QUICK = ["training.epochs=1", "training.precision=float32", "export=float32"]

TAGS = "Otters NNS\ncrack VBP\nshells NNS\n\nMira NNP\nrows VBZ\n"
CHUNKS = "Otters\tB-NP\ncrack\tB-VP\nhard\tB-NP\nshells\tI-NP\n\nMira\tB-NP\nrows\tB-VP\n"
PREDICATES = "Otters NNS O O\ncrack VBP O B-P\nshells NNS O O\n\nMira NNP B-PER O\nrows VBZ O B-P\n"
ENTITIES = "Mira B-PER\nOkoye I-PER\nrows O\n\nOtters O\nswim O\n"
CASES = "mira UI\nrows L\n\notters UI\nswim L\n"
HEADS = "Otters NNS _ 1\ncrack VBP _ 0\nshells NNS _ -1\n\nMira NNP _ 1\nrows VBZ _ 0\n"
RELATIONS = "Otters NNS _ nsubj 1\nswim VBP _ root -1\n\nRow VB _ root -1\nboats NNS _ obj 0\n"
ARGUMENTS = (
    "Mira NNP B-PER A0 1 A0 2\nlikes VBZ O O 1 O 2\nrowing VBG O A1 1 O 2\n\n"
    "Otters NNS O A0 1\nswim VBP O O 1\n"
)
NARROW = "learnedWordEmbeddingSize = 4, charEmbeddingSize = 3, charRnnStateSize = 2"


@pytest.fixture
def run(monkeypatch, capsys):
    """Run a command line that must succeed, and return its output."""
    logger = logging.getLogger("jmt")
    for name in ("handlers", "propagate", "level"):
        monkeypatch.setattr(logger, name, getattr(logger, name))

    def run(line):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main(shlex.split(line)[1:])
        out, err = capsys.readouterr()
        assert stop.value.code == 0, err
        return out

    return run


@pytest.fixture
def check(write, run):
    """Train tasks, each a name with its data and keys; then evaluate, and predict ``source``."""

    def check(shared, tasks, source):
        lines = [f"numberOfTasks = {len(tasks)}", shared]
        for number, (name, (data, keys)) in enumerate(tasks.items(), 1):
            write(f"{number}.txt", data)
            files = ", ".join(f'{split} = "{number}.txt"' for split in ("train", "dev", "test"))
            lines.append(f'task{number} {{ name = "{name}", {files}, layers.final {{}}\n{keys} }}')
        write("mtl.conf", "\n".join(["mtl {", *lines, "}"]))
        names = list(jmt.train("mtl.conf", overrides=QUICK, device="cpu").tasks)

        assert list(json.loads(run("jmt evaluate --json --conlleval out"))) == names
        for name in names:
            rows = Path(f"out/{name}.test.output").read_text().splitlines()
            assert {len(row.split()) for row in rows} == {0, 3}
        first = json.loads(run(f"jmt predict {source} --output jsonl").splitlines()[0])
        assert {*first.get("tags", ()), *first.get("frames", ())} == set(names)

    return check


def test_the_three_tasks_of_metals_manual(check):
    shared = f"""shardsPerEpoch = 10, maxEpochs = 50, epochPatience = 5
        layers.initial {{ {NARROW}, c2i = "org/clulab/c2i-en.txt" }}
        layers.intermediate1 {{ rnnStateSize = 4, useHighwayConnections = false, numLayers = 1 }}"""
    tasks = {
        "En POS tagging": (TAGS, 'layers.final.inference = "greedy"'),
        "En chunking": (CHUNKS, 'layers.final.inference = "viterbi"'),
        "En SRL predicates": (PREDICATES, 'layers.final.inference = "greedy"'),
    }
    check(shared, tasks, "--text 'Mira cracks nuts.'")


def test_tasks_with_layers_of_their_own(check):
    rnn = "intermediate1 { rnnStateSize = 3, useHighwayConnections = true }"
    tasks = {
        "train": (TAGS, ""),
        "NER": (ENTITIES, f"layers {{ {rnn}, final.inference = viterbi }}"),
        "cas é": (CASES, f"layers {{ initial {{ {NARROW} }}, {rnn} }}"),
    }
    shared = f"trainer = sgd, batchSize = 1, learningRate = 0.1, layers.initial {{ {NARROW} }}"
    check(shared, tasks, "--text 'mira swims'")


def test_heads_and_relations(check):
    shared = f"""trainer = rmsprop
        layers.initial {{ {NARROW}, posTagEmbeddingSize = 3, positionEmbeddingSize = 3 }}
        layers.intermediate1 {{ rnnStateSize = 3, numLayers = 2 }}"""
    labelling = "type = dual, insertNegatives = 4, layers.final.distanceEmbeddingSize = 3"
    check(shared, {"heads": (HEADS, ""), "labels": (RELATIONS, labelling)}, "2.txt --input columns")


def test_the_arguments_of_predicates(check):
    shared = f"""layers.initial {{ {NARROW}, posTagEmbeddingSize = 3, neTagEmbeddingSize = 2
          distanceEmbeddingSize = 2, distanceWindowSize = 50, useIsPredicate = true }}
        layers.intermediate1 {{ rnnStateSize = 3, type = gru, useHighwayConnections = true }}"""
    check(shared, {"SRL arguments": (ARGUMENTS, "type = dual")}, "1.txt --input columns")


def test_the_manuals_examples(write, run):
    blocks = re.findall(r"```(\w+)\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)
    write("mtl.conf", dict(blocks)["hocon"])
    write("glove.yaml", dict(blocks)["yaml"])
    write("glove.txt", "otters 0.1 0.2 0.3\nshells 0.3 0.1 0.0\nrows 0.5 0.4 0.9\n")
    for split in ("train", "dev", "test"):
        write(f"pos/{split}.txt", TAGS)
        write(f"chunking/{split}.txt", CHUNKS)
    for line in "".join(text for language, text in blocks if language == "sh").splitlines():
        assert run(line)
    assert Path("outputs/pos_tagging.test.output").is_file()
    assert "vectors" in run("jmt train glove.yaml --dry-run")
