"""Two CPU processes on loopback."""

import json
import os
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import torch
import yaml
from safetensors.torch import load_file

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="names Linux's loopback device")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


def torchrun(*arguments, processes=2, port=None, cwd=None):
    options = f"--nproc-per-node {processes} --master-addr 127.0.0.1"
    options += f" --master-port {port or free_port()}"
    command = [sys.executable, "-m", "torch.distributed.run", *options.split(), *arguments]
    environment = os.environ | {"GLOO_SOCKET_IFNAME": "lo", "OMP_NUM_THREADS": "1"}
    return subprocess.run(
        command, cwd=cwd, env=environment, capture_output=True, text=True, timeout=600
    )


@pytest.fixture(scope="module")
def folder(tiny_config, quick_config, train, tmp_path_factory):
    folder = tmp_path_factory.mktemp("torchrun")
    six = yaml.safe_load(tiny_config.read_text())
    six["embeddings"]["words"]["word_dropout"] = 0
    six["encoder"] |= {"input_dropout": 0, "vertical_dropout": 0}
    six["tasks"] = {name: task | {"dropout": 0} for name, task in six["tasks"].items()}
    six["training"]["clip"] = 1e9
    (folder / "text.txt").write_text("Cows graze\n\nOld birds sing")
    teacher = train(quick_config(epochs=1), folder / "teacher")
    quick = quick_config() | {"distillation": {"teacher": str(teacher), "text": "text.txt"}}
    for name, config in (("six.yaml", six), ("quick.yaml", quick)):
        (folder / name).write_text(yaml.safe_dump(config, sort_keys=False))
    result = torchrun(Path(__file__).with_name("two_processes.py"), folder)
    assert result.returncode == 0, result.stderr
    return folder


@pytest.fixture(scope="module")
def facts(folder):
    return [json.loads((folder / f"facts-{rank}").read_text()) for rank in (0, 1)]


def test_the_gradients_are_those_of_one_process_with_the_joint_batch(folder):
    alone, first, second = (load_file(folder / f"gradients-{name}") for name in ("alone", 0, 1))
    assert alone["1 entailment embeddings/words.table"].any()
    torch.testing.assert_close(first, alone, rtol=1e-4, atol=1e-5)
    torch.testing.assert_close(first, second, rtol=0, atol=0)


def test_one_process_writes_and_both_end_with_the_same_weights(folder, facts):
    lead, other = (own["whole"] for own in facts)
    assert lead["writes"] > 0 and other["writes"] == 0
    assert lead["weights"] == other["weights"]
    assert "2 processes" in json.loads((folder / "whole" / "summary.json").read_text())["hardware"]


def test_resuming_is_exact(folder, facts, outcome):
    assert outcome(folder / "broken") == outcome(folder / "whole")
    assert facts[1]["resumed"]["weights"] == facts[0]["whole"]["weights"]


def test_two_nodes_need_share_no_folder(folder, outcome, tmp_path):
    port, nodes = free_port(), [tmp_path / "lead", tmp_path / "other"]

    def launch(node):
        node.mkdir()
        options = f"--nnodes 2 --node-rank {nodes.index(node)} -m jmt train --device cpu".split()
        return torchrun(*options, folder / "quick.yaml", processes=1, port=port, cwd=node)

    with ThreadPoolExecutor(2) as executor:
        for result in executor.map(launch, nodes):
            assert result.returncode == 0, result.stderr
    assert outcome(nodes[0] / "runs" / "quick") == outcome(folder / "whole")
    assert not any(nodes[1].iterdir())


@pytest.mark.parametrize(
    ("trouble", "cause"), [("locked", "another process"), ("full", "No space")]
)
def test_all_learn_of_the_leads_trouble(facts, trouble, cause):
    assert cause in facts[0][trouble]
    assert facts[0][trouble] == facts[1][trouble]


def test_a_mistake_ends_all_with_one_message(tmp_path):
    (tmp_path / "mine.yaml").write_text("tasks: {ner: {type: tagging, train: absent.txt}}")
    options = ("--out", tmp_path / "run", "--device", "cpu")
    result = torchrun("-m", "jmt", "train", tmp_path / "mine.yaml", *options)
    (message,) = [line for line in result.stderr.splitlines() if line.startswith("jmt: ")]
    assert result.returncode and "absent.txt" in message
    assert "jmt/training" not in result.stderr
    assert not (tmp_path / "run").exists()
