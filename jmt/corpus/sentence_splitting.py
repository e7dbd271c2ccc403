"""Where sentences end.

The sentencex library knows the abbreviations, and the full stops of every script. It is asked
about one gap at a time, so text can be streamed and no stray quotation mark can swallow the
sentences after it. The few rules here are the English Web Treebank's conventions that it lacks.
"""

from __future__ import annotations

import unicodedata
from collections.abc import Sequence

import regex
import sentencex

from jmt.corpus.word_splitting import EMOTICON

OPENERS = "\"'`([{“‘«‹*"
CLOSERS = "\"')]}”’»›」』）*"
MOST_CLOSERS = 4

# Taken for abbreviations by sentencex, as "Me." for Maine, but far more often plain words.
PLAIN_WORDS = frozenset({"art", "fed", "id", "ill", "may", "me", "miss", "no", "ok"})

# A name comes next, even if it looks like the start of a sentence: "Dr. Who", "Mr. He".
TITLES = frozenset({"dr.", "mr.", "mrs.", "ms.", "prof."})

IS_EMOTICON = regex.compile(EMOTICON).fullmatch
IS_STOP = regex.compile(r"[\p{Sentence_Terminal}…]+").fullmatch
IS_TRAILER = regex.compile(rf"[.?!,;:)\]}}”’»]+|{EMOTICON}").fullmatch


def ends_sentence(words: Sequence[str], following: str) -> bool:
    """Whether a sentence that has these words so far ends before the run of text that follows."""
    if words[-1].isalnum():
        return False
    ending = [_compose(word) for word in words[-MOST_CLOSERS - 2 :]]
    is_quoted = False
    while len(ending) > 1 and not ending[-1].strip(CLOSERS):
        ending.pop()
        is_quoted = True
    last = ending[-1]
    if not IS_STOP(last[-1]) and not IS_EMOTICON(last):
        return False

    following = _compose(following)
    if IS_TRAILER(following):
        return False
    opening = following.lstrip(OPENERS) or "A"
    if IS_EMOTICON(last):
        return not opening[0].islower()
    if is_quoted and opening[0].islower():  # "Why?" she asked.
        return False
    if last.endswith(("..", "…")):
        return opening[0].isupper() and opening != "I"
    if not IS_STOP(last):
        # An abbreviation, which sentencex may not know. It does know which words open a sentence.
        return last.lower() not in TITLES and _library_splits("U.S.", opening)

    before = ending[-2] if len(ending) > 1 else ""
    if len(words) == 2 and before.isdigit():  # 1. An item in a list
        return False
    if before.lower() in PLAIN_WORDS and not opening[0].isdigit():
        return True
    return _library_splits(before + last[-1], opening)


def _compose(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def _library_splits(ending: str, opening: str) -> bool:
    # Lone surrogates are valid in a Python string but not in the UTF-8 that sentencex needs.
    text = f"{ending} {opening}".encode(errors="replace").decode()
    return any(
        boundary["end_index"] in (len(ending), len(ending) + 1)
        for boundary in sentencex.get_sentence_boundaries("en", text)
    )
