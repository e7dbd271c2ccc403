"""Label the sample's tags, chunks and trees afresh: python data/sample/relabel.py MODEL"""

import sys
from pathlib import Path

import jmt
from jmt.corpus.reading import read_input
from jmt.corpus.writing import to_conllu

FOLDER = Path(__file__).parent


def relabel(model: jmt.Model, split: str) -> None:
    trees = FOLDER / f"{split}.conllu"
    sentences = model.annotate(read_input(trees), ["upos", "pos", "chunk", "dependency"])
    tree_blocks, chunk_blocks = [], []
    for number, sentence in enumerate(sentences, 1):
        rows = zip(sentence.words, sentence.tags.pop("chunk"), strict=True)
        chunk_blocks.append("".join(f"{word}\t{tag}\n" for word, tag in rows) + "\n")
        tree_blocks.append(to_conllu(sentence, number, {"upos": "upos", "pos": "xpos"}))
    trees.write_text("".join(tree_blocks), encoding="utf-8")
    (FOLDER / f"{split}.chunks.txt").write_text("".join(chunk_blocks), encoding="utf-8")


if __name__ == "__main__":
    labeller = jmt.load(sys.argv[1], backend="torch")
    for name in ("train", "dev", "test"):
        relabel(labeller, name)
