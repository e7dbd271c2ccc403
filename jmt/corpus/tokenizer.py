"""Raw text to sentences of words."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

import regex

from jmt.corpus.sentence import MAX_WORDS, Sentence

WORD = regex.compile(r"\w+?(?=n['’]t\b)|n['’]t\b|['’](?:s|m|d|ll|re|ve)\b|\w+|\S", regex.I)


def split_words(text: str) -> Sentence:
    """Split one sentence, whatever its length, into words."""
    spans = [match.span() for match in WORD.finditer(text)]
    start, end = (spans[0][0], spans[-1][1]) if spans else (len(text), len(text))
    return Sentence(
        words=[text[left:right] for left, right in spans],
        text=text[start:end],
        offsets=spans,
        space_before=text[:start],
        space_after=text[end:],
    )


def split_text(pieces: Iterable[str]) -> Iterator[Sentence]:
    """Split raw text, given as consecutive pieces, into sentences."""
    text = "".join(pieces)
    spans = [match.span() for match in WORD.finditer(text)]
    first = 0
    for index, (start, end) in enumerate(spans):
        following = spans[index + 1][0] if index + 1 < len(spans) else len(text)
        space = text[end:following]
        stopped = bool(space) and text[start:end] in ".?!"
        if (
            stopped
            or space.count("\n") > 1
            or following == len(text)
            or index - first + 1 == MAX_WORDS
        ):
            offsets = spans[first : index + 1]
            yield Sentence(
                words=[text[left:right] for left, right in offsets],
                text=text[offsets[0][0] : end],
                offsets=offsets,
                space_before="" if first else text[: offsets[0][0]],
                space_after=space,
            )
            first = index + 1
