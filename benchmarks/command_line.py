"""What `jmt predict` and the server cost: start-up, and time and memory at two sizes of input.

    python benchmarks/command_line.py runs/english

The input is the raw text of English PUD, repeated, with every tenth word made new each time, so
that no cache can hold the vocabulary.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import time
import urllib.request
from itertools import cycle
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from recording import new_word, record

from jmt.corpus.catalogue import find_corpus

JMT = [sys.executable, "-m", "jmt"]
ADDRESS = re.compile(r"http://127\.0\.0\.1:\d+")
SENTENCE = "A man with a jersey is dunking the ball at a basketball game"


def make_text(words: int) -> str:
    treebank = find_corpus("ud-english-pud").splits["test"].read_text(encoding="utf-8")
    source = cycle(" ".join(re.findall(r"^# text = (.*)", treebank, re.MULTILINE)).split())
    return " ".join(new_word(place) * (place % 10 == 5) + next(source) for place in range(words))


def predict(model: str, *arguments: str) -> dict[str, float]:
    """The wall time and peak memory of a whole command."""
    start = time.perf_counter()
    command = [*JMT, "predict", "--model", model, *arguments]
    _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
    if status:
        raise SystemExit(f"failed: {command}")
    return {"seconds": round(time.perf_counter() - start, 2), "peak_mb": usage.ru_maxrss // 1000}


def time_server(model: str, texts: dict[str, str]) -> dict[str, float]:
    """The median milliseconds of a request with each text."""
    command = [*JMT, "serve", "--model", model, "--port", "0", "--threads", "1"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            address = next(
                found[0] for line in server.stderr or () if (found := ADDRESS.search(line))
            )
            return {
                name: round(median(post(address, text) for _ in range(9)), 1)
                for name, text in texts.items()
            }
        finally:
            server.terminate()


def post(address: str, text: str) -> float:
    body, headers = json.dumps({"text": text}).encode(), {"Content-Type": "application/json"}
    start = time.perf_counter()
    with urllib.request.urlopen(
        urllib.request.Request(f"{address}/annotate", body, headers)
    ) as reply:
        reply.read()
    return 1000 * (time.perf_counter() - start)


def main() -> None:
    parser = argparse.ArgumentParser(description="Time jmt predict and jmt serve.")
    parser.add_argument("model")
    model = parser.parse_args().model

    def first_result(*texts: str) -> float:
        arguments = [part for text in texts for part in ("--text", text)]
        return median(predict(model, *arguments)["seconds"] for _ in range(7))

    figures: dict[str, object] = {
        "first_result_seconds": {
            "sentence": first_result(SENTENCE),
            "pair": first_result(SENTENCE, SENTENCE),
        }
    }
    with TemporaryDirectory() as folder:
        file = Path(folder, "input.txt")
        for words, outputs in (
            (100_000, ("jsonl", "conllu", "table", "html")),
            (1_000_000, ("jsonl",)),
        ):
            file.write_text(make_text(words), encoding="utf-8")
            figures[f"{words}_words"] = {
                output: predict(model, str(file), "--output", output, "--threads", "1")
                for output in outputs
            }
    figures["server_milliseconds"] = time_server(
        model, {"sentence": SENTENCE, "10000_words": make_text(10_000)}
    )
    record("command-line", figures)


if __name__ == "__main__":
    main()
