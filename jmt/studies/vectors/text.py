"""A user's text, split into words once and kept in files that gensim's threads read themselves."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import cycle
from pathlib import Path
from typing import Self

from jmt.config.layout import Layout
from jmt.corpus.files import MAX_LINE_LENGTH, fault, read_pieces
from jmt.corpus.reading import input_kind, read_blocks
from jmt.corpus.tokenizer import SPACE_OR_RUN
from jmt.corpus.word_splitting import split_run
from jmt.features.lexicons import normalize

_SHARDS = 8
_LONGEST_PASSAGE = 1000
"""gensim drops what is beyond its batch of 10,000 words."""
_INVISIBLE = re.compile("[\x00-\x1f\ufeff]")


@dataclass
class Text:
    """Passages dealt out to a few files in turn, so that each is a sample of the whole."""

    shards: Counter[Path] = field(default_factory=Counter)
    """How many words each file has."""
    counts: Counter[str] = field(default_factory=Counter)

    @classmethod
    def write(cls, blocks: Iterable[str], folder: Path) -> Self:
        text = cls()
        folder.mkdir()
        for block, number in zip(blocks, cycle(range(_SHARDS))):
            if words := block.split():
                shard = folder / f"{number}.txt"
                with shard.open("a", encoding="utf-8") as file:
                    file.write(block)
                text.shards[shard] += len(words)
                text.counts.update(words)
        return text

    def blocks(self) -> Iterator[str]:
        for shard in self.shards:
            with shard.open(encoding="utf-8") as file:
                while lines := file.readlines(1 << 16):
                    yield "".join(lines)


def read_passages(sources: Sequence[Path | None]) -> Iterator[str]:
    """Yield blocks of lines, each line a passage of two or more words with spaces between.

    A passage is a line of raw text, or a sentence of a file with a word on each row.
    """
    spell = lru_cache(1 << 20)(_spell)
    for source in sources:
        kind, is_empty = input_kind(source), True
        if kind in ("conllu", "columns"):
            sentences = read_blocks(source, Layout.model_construct(format=kind))
            blocks = ([" ".join(map(_clean, sentence.words))] for sentence, _ in sentences)
        else:
            blocks = (
                [" ".join(filter(None, map(spell, runs))) for runs in _passages(piece)]
                for piece in _whole_pieces(source)
            )
        for passages in blocks:
            if block := "".join(f"{passage}\n" for passage in passages if " " in passage):
                is_empty = False
                yield block
        if is_empty:
            raise fault(source, None, "no line has two words; give running text")


def _whole_pieces(source: Path | None) -> Iterator[str]:
    """The text in pieces that end with a line, or in a very long line with a word."""
    rest = ""
    for piece in read_pieces(source):
        rest += piece
        end = rest.rfind("\n") + 1
        if not end and len(rest) > MAX_LINE_LENGTH:
            end = rest.rfind(" ") + 1 or len(rest)
        yield rest[:end]
        rest = rest[end:]
    yield rest


def _passages(piece: str) -> Iterator[list[str]]:
    for runs in map(str.split, piece.splitlines()):
        for start in range(0, len(runs), _LONGEST_PASSAGE):
            yield runs[start : start + _LONGEST_PASSAGE]


def _spell(stretch: str) -> str:
    """Text without whitespace as the words that a model would see, with spaces between."""
    runs = SPACE_OR_RUN.findall(_INVISIBLE.sub("", stretch))
    return " ".join([normalize(word) for run in runs for word in split_run(run)])


def _clean(word: str) -> str:
    return normalize("_".join(_INVISIBLE.sub("", word).split()) or "_")
