"""Input of any size for the benchmarks."""

from itertools import count, cycle
from pathlib import Path

from jmt.corpus.catalogue import find_corpus
from jmt.corpus.conllu import FORM, read_blocks


def write_treebank(
    path: Path, words: int, corpus: str = "ud-english-ewt", split: str = "train"
) -> None:
    """Repeat a treebank with every tenth word made new, so that the vocabulary grows too."""
    find_corpus(corpus).fetch()
    blocks, places = cycle(read_blocks(find_corpus(corpus).splits[split])), count()
    with path.open("w", encoding="utf-8") as file:
        while words > 0:
            for row, place in zip(rows := next(blocks).rows, places, strict=False):
                form = _new_word(place) * (place % 10 == 5) + row[FORM]
                print(row[0], form, *row[FORM + 1 :], sep="\t", file=file)
            print(file=file)
            words -= len(rows)


def _new_word(number: int) -> str:
    """A different string of letters for each number."""
    return str(number).translate(str.maketrans("0123456789", "aeilnorstu"))
