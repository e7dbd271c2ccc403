"""What each feature costs on one core, at three sizes of input.

    python benchmarks/features.py runs/english

The middle size is that of a usual test split. The input is English PUD, repeated, with every tenth
word made new each time, so that no cache can hold the vocabulary.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import time
import urllib.request
from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from inputs import write_treebank
from recording import record

from jmt.corpus.reading import read_input

JMT = [sys.executable, "-m", "jmt"]
SIZES = (2_500, 25_000, 250_000)
REQUEST_WORDS = 2_500
SENTENCE = "A man with a jersey is dunking the ball at a basketball game"
TASKS = {
    "tagging": {"type": "tagging", "train": "input.conllu"},
    "tagging with a CRF": {"type": "tagging", "train": "input.conllu", "decoder": "crf"},
    "dependency": {"type": "dependency", "train": "input.conllu"},
    "dual": {"type": "dual", "train": "input.conllu"},
    "classification": {"type": "classification", "train": "input.tsv", "column": "label"},
    "similarity": {"type": "similarity", "train": "input.tsv", "column": "score"},
}

Cost = dict[str, float]


def write_inputs(folder: Path, words: int) -> list[str]:
    """The same words as trees, as raw text and as pairs. Return the sentences."""
    write_treebank(folder / "input.conllu", words, "ud-english-pud", "test")
    texts = [" ".join(sentence.words) for sentence in read_input(folder / "input.conllu")]
    (folder / "input.txt").write_text(" ".join(texts), encoding="utf-8")
    pairs = enumerate(zip(texts[::2], texts[1::2], strict=False))
    rows = (f"{first}\t{second}\t{at % 3}\t{at % 5}\n" for at, (first, second) in pairs)
    table = "sentence1\tsentence2\tlabel\tscore\n" + "".join(rows)
    (folder / "input.tsv").write_text(table, encoding="utf-8")
    return texts


def command(*arguments: str | Path) -> Cost:
    """The time and peak memory of a whole command."""
    start, line = time.perf_counter(), [*JMT, *map(str, arguments)]
    process = subprocess.Popen(line, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"failed: {line}")
    return {"seconds": round(time.perf_counter() - start, 3), "peak_mb": usage.ru_maxrss // 1000}


def timed(action: Callable[[], object]) -> Cost:
    start = time.perf_counter()
    action()
    return {"seconds": round(time.perf_counter() - start, 4)}


def predictions(model: str, folder: Path) -> Iterator[tuple[str, Cost]]:
    for output in ("jsonl", "conllu", "table", "html"):
        line = ("predict", folder / "input.txt", "--model", model, "--output", output)
        yield f"`predict`, raw text to `{output}`", command(*line)
    line = ("predict", folder / "input.tsv", "--model", model, "--output", "jsonl")
    yield "`predict`, pairs to `jsonl`", command(*line)
    yield "`evaluate`", command("evaluate", "--model", model, "--data", folder / "input.conllu")


def requests(model: str, texts: list[str], count: int) -> Cost:
    """The time of sending the text in this many requests, one after another."""

    def post(text: str) -> None:
        body, headers = json.dumps({"text": text}).encode(), {"Content-Type": "application/json"}
        with urllib.request.urlopen(urllib.request.Request(address, body, headers)) as reply:
            reply.read()

    line = [*JMT, "serve", "--model", model, "--port", "0"]
    with subprocess.Popen(line, stderr=subprocess.PIPE, text=True) as server:
        try:
            found = (re.search(r"http://127\.0\.0\.1:\d+", own) for own in server.stderr or ())
            address = next(filter(None, found))[0] + "/annotate"
            post(SENTENCE)
            return timed(lambda: [post(" ".join(texts[at::count])) for at in range(count)])
        finally:
            server.terminate()


def first_epoch(folder: Path, task: dict[str, str]) -> Cost:
    """Without reading and dev scoring. It includes compiling kernels for each shape of batch."""
    from jmt.config.loading import load_config
    from jmt.training.preparation import own_lessons, prepare
    from jmt.training.trainer import Trainer

    config = load_config(
        {"tasks": {"task": task | dict.fromkeys(("train", "dev"), folder / task["train"])}}
    )
    data, network, _ = prepare(config, None)
    trainer = Trainer(network, own_lessons(network.blueprint, data), config.training)
    return timed(lambda: trainer.train_epoch(1))


def main() -> None:
    parser = argparse.ArgumentParser(description="Time every feature.")
    parser.add_argument("model")
    model = parser.parse_args().model
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    os.environ["OMP_NUM_THREADS"] = "1"

    start_up = {
        kind: median(command("predict", "--model", model, *texts)["seconds"] for _ in range(5))
        for kind, texts in (("sentence", ["--text", SENTENCE]), ("pair", ["--text", SENTENCE] * 2))
    }
    costs: dict[str, dict[int, Cost]] = {}
    with TemporaryDirectory() as name:
        folders = {words: Path(name, str(words)) for words in SIZES}
        for words, folder in folders.items():
            folder.mkdir()
            texts = write_inputs(folder, words)
            for job, file in (("Reading CoNLL-U", "conllu"), ("Splitting raw text", "txt")):
                examples = read_input(folder / f"input.{file}")
                costs.setdefault(job, {})[words] = timed(partial(deque, examples, 0))
            for job, cost in predictions(model, folder):
                costs.setdefault(job, {})[words] = cost
            costs.setdefault("The server", {})[words] = requests(
                model, texts, words // REQUEST_WORDS
            )
        # Last, since a command's peak memory counts that of the process which starts it.
        for kind, task in TASKS.items():
            costs[f"An epoch of {kind}"] = {
                words: first_epoch(folders[words], task) for words in SIZES
            }
    record("features", {"start_up_seconds": start_up, "costs": costs})


if __name__ == "__main__":
    main()
