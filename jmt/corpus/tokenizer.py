"""Raw text to sentences of words, streamed, and without losing a character.

Text is cut into whitespace and the *runs* between. `word_splitting` divides each run into words,
and `sentence_splitting` decides whether a sentence ends between two runs.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from jmt.corpus.sentence import MAX_WORDS, Sentence
from jmt.corpus.sentence_splitting import CLOSERS, ends_sentence
from jmt.corpus.word_splitting import split_run

LONGEST_RUN = 1000
"""Text without whitespace is cut after this many characters, which bounds time and memory."""

# Chinese and Japanese put no space after a sentence, so their stops end a run too.
WIDE_STOPS = "。！？｡"
SPACE_OR_RUN = re.compile(
    rf"\s+|(?=\S)[^\s{WIDE_STOPS}]{{0,{LONGEST_RUN}}}"
    rf"(?:[{WIDE_STOPS}][{WIDE_STOPS}{re.escape(CLOSERS)}]{{0,20}})?"
)
BLANK_LINE = re.compile(r"(?>\r\n|[\r\n\x85\u2028]).*?[\r\n\x85\u2028]|\u2029")


def split_words(text: str) -> Sentence:
    """Split one sentence, whatever its length, into words. Blank text has none."""
    draft = _Draft(position=0)
    for stretch in SPACE_OR_RUN.findall(text):
        if stretch.isspace():
            draft.add_space(stretch)
        else:
            draft.add_words(split_run(stretch))
    return draft.finish()


def split_text(pieces: Iterable[str]) -> Iterator[Sentence]:
    """Lazily split raw text, given as consecutive pieces cut anywhere, into sentences.

    A blank line always ends a sentence, and a single line break is a space like any other. No
    sentence has more than `MAX_WORDS` words. Offsets count from the start of the whole text, and
    joining each sentence's ``space_before``, ``text`` and ``space_after`` gives that text back,
    unless it is blank.
    """
    draft = _Draft(position=0)
    for stretch in _find_spaces_and_runs(pieces):
        if stretch.isspace():
            draft.add_space(stretch)
            if stretch != " " and draft.words and BLANK_LINE.search(stretch):
                yield draft.finish()
                draft = _Draft(draft.position)
        else:
            words = split_run(stretch)
            is_full = len(draft.words) + len(words) > MAX_WORDS
            if draft.words and (is_full or ends_sentence(draft.words, stretch)):
                yield draft.finish()
                draft = _Draft(draft.position)
            draft.add_words(words)
    if draft.words:
        yield draft.finish()


def _find_spaces_and_runs(pieces: Iterable[str]) -> Iterator[str]:
    """Each stretch of whitespace and each run, whole, as soon as its end has been seen."""
    spaces: list[str] = []
    unfinished_run = ""
    for piece in pieces:
        text, unfinished_run = unfinished_run + piece, ""
        for match in SPACE_OR_RUN.finditer(text):
            stretch = match[0]
            if stretch.isspace():
                spaces.append(stretch)
                continue
            if spaces:
                yield "".join(spaces)
                spaces.clear()
            if match.end() < len(text):
                yield stretch
            else:
                unfinished_run = stretch
    if rest := unfinished_run or "".join(spaces):
        yield rest


@dataclass(slots=True)
class _Draft:
    """A sentence being read. ``position`` is the offset of the next character in the whole text."""

    position: int
    words: list[str] = field(default_factory=list)
    offsets: list[tuple[int, int]] = field(default_factory=list)
    parts: list[str] = field(default_factory=list)

    def add_space(self, space: str) -> None:
        self.parts.append(space)
        self.position += len(space)

    def add_words(self, words: list[str]) -> None:
        self.words += words
        self.parts += words
        for word in words:
            start = self.position
            self.position += len(word)
            self.offsets.append((start, self.position))

    def finish(self) -> Sentence:
        if self.words and len(self.words) != MAX_WORDS:
            self._detach_final_stop()
        whole = "".join(self.parts)
        space_before = whole[: len(whole) - len(whole.lstrip())]
        text = whole.strip()
        return Sentence(
            self.words,
            text=text,
            offsets=self.offsets,
            space_before=space_before,
            space_after=whole[len(space_before) + len(text) :],
        )

    def _detach_final_stop(self) -> None:
        """An abbreviation that ends a sentence gives its stop to the sentence: ``etc|.``"""
        last = self.words[-1]
        if last.endswith(".") and last[0].isalpha():
            start, end = self.offsets[-1]
            self.words[-1:] = [last[:-1], "."]
            self.offsets[-1:] = [(start, end - 1), (end - 1, end)]
