"""The speed of ``jmt vectors``, against gensim's own FastText at equal settings.

python benchmarks/vectors_speed.py TEXT [--threads N] [--repeats K]

jmt starts from raw text and saves words and n-grams. gensim is given the text already split into
words, in its fastest mode, and saves the words. Each is timed as a whole process, in turns.
"""

import argparse
import json
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from recording import record

from jmt.studies.vectors.folder import read_record
from jmt.studies.vectors.text import read_passages

SETTINGS = ["--epochs", "5", "--sample", "1e-4"]
GENSIM = """
import json, sys
from gensim.models import FastText
text, out, own, threads = sys.argv[1], sys.argv[2], json.loads(sys.argv[3]), int(sys.argv[4])
FastText(
    corpus_file=text, sg=1, vector_size=own["width"], window=own["window"], alpha=own["rate"],
    negative=own["negatives"], ns_exponent=own["noise_exponent"], epochs=own["epochs"],
    sample=own["sample"], min_count=own["min_count"], min_n=3, max_n=6, workers=threads,
).wv.save_word2vec_format(out)
"""


def timed(*arguments: object) -> dict[str, float]:
    def spent() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    before, start = spent(), time.monotonic()
    subprocess.run([sys.executable, *map(str, arguments)], check=True, stdout=subprocess.DEVNULL)
    return {"cpu": round(spent() - before, 1), "wall": round(time.monotonic() - start, 1)}


def main(text: Path, threads: int, repeats: int, folder: Path) -> None:
    with (folder / "words.txt").open("w", encoding="utf-8") as file:
        file.writelines(map(str.lower, read_passages([text])))
    ours, theirs = [], []
    for repeat in range(repeats):
        out = folder / str(repeat)
        ours.append(
            timed("-m", "jmt", "vectors", text, "--out", out, "--threads", threads, *SETTINGS)
        )
        run = read_record(out)
        settings = json.dumps(run["settings"])
        theirs.append(timed("-c", GENSIM, file.name, out / "gensim.txt", settings, threads))
    speed = sum(own["wall"] for own in theirs) / sum(own["wall"] for own in ours)
    figures = {"words": run["words"], "threads": threads, "settings": run["settings"]}
    seconds = {"jmt": ours, "gensim": theirs}
    record("vectors/speed", figures | {"seconds": seconds, "relative_speed": round(speed, 2)})


if __name__ == "__main__":
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("text", type=Path)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--repeats", type=int, default=2)
    with tempfile.TemporaryDirectory() as scratch:
        main(**vars(parser.parse_args()), folder=Path(scratch))
