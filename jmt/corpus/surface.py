"""A sentence's text as valid CoNLL-U, with notes in MISC from which the original is recovered."""

import re
from itertools import pairwise
from typing import NamedTuple
from unicodedata import is_normalized, normalize

from jmt.corpus.conllu import MISSING
from jmt.corpus.sentence import Sentence

_ESCAPES = {" ": r"\s", "\t": r"\t", "\n": r"\n", "\r": r"\r", "|": r"\p", "\\": r"\\"}
_RESERVED = re.compile(r"[\s|\\]")
_NOT_PLAIN = re.compile(r"[^0-9A-Za-z]")
_DAMAGED = re.compile("[\ud800-\udfff\N{REPLACEMENT CHARACTER}]")
_USUAL_NOTES = {" ": "", "": "SpaceAfter=No"}


class Surface(NamedTuple):
    """The ``# text`` comment, and each word's FORM and MISC (empty if there is nothing to say)."""

    text: str
    forms: list[str]
    notes: list[str]


def to_surface(sentence: Sentence) -> Surface:
    """CoNLL-U allows only undamaged NFC text and single spaces; MISC notes anything else."""
    gaps = _find_gaps(sentence)
    notes = [
        _USUAL_NOTES[gap] if gap in _USUAL_NOTES else f"SpacesAfter={escape(gap)}" for gap in gaps
    ]
    forms = sentence.words
    text = _join(forms, gaps)
    if not (all(forms) and _is_plain(text) and " " not in "".join(forms)):
        forms = [to_form(word) for word in sentence.words]
        for index in _find_unjoinable(forms, gaps):
            gaps[index], notes[index] = " ", "SpacesAfter="
        for index, word in enumerate(sentence.words):
            if word != forms[index]:
                notes[index] = join_notes(notes[index], f"Original={escape(word, _NOT_PLAIN)}")
        text = _join(forms, gaps)
    if sentence.space_before:
        notes[0] = join_notes(f"SpacesBefore={escape(sentence.space_before)}", notes[0])
    return Surface(text, forms, notes)


def to_form(text: str) -> str:
    """The nearest text that a cell or a comment may hold."""
    return normalize("NFC", _DAMAGED.sub("?", " ".join(text.split()))) or MISSING


def escape(text: str, reserved: re.Pattern[str] = _RESERVED) -> str:
    """Escape the value of a MISC attribute as Universal Dependencies does for ``SpacesAfter``."""
    return reserved.sub(lambda found: _escape_character(found[0]), text)


def join_notes(*notes: str) -> str:
    """Join MISC attributes, some of which may be empty."""
    return "|".join(filter(None, notes))


def _escape_character(character: str) -> str:
    code = ord(character)
    return _ESCAPES.get(character) or (rf"\u{code:04X}" if code <= 0xFFFF else rf"\U{code:08X}")


def _find_gaps(sentence: Sentence) -> list[str]:
    """What follows each word in the raw text, or a space if there was none."""
    text, offsets = sentence.text, sentence.offsets
    if text is None or offsets is None:
        return [" "] * len(sentence.words)
    origin = offsets[0][0]
    gaps = [text[end - origin : start - origin] for (_, end), (start, _) in pairwise(offsets)]
    return [*gaps, sentence.space_after]


def _join(forms: list[str], gaps: list[str]) -> str:
    spaced = [form + " " if gap else form for form, gap in zip(forms, gaps, strict=True)]
    return "".join(spaced).rstrip(" ")


def _is_plain(text: str) -> bool:
    return text.isprintable() and is_normalized("NFC", text) and not _DAMAGED.search(text)


def _find_unjoinable(forms: list[str], gaps: list[str]) -> list[int]:
    """The words that NFC would merge with the next one, such as a letter before a lone accent."""
    found = []
    run = forms[0]
    for index, following in enumerate(forms[1:]):
        run = following if gaps[index] else run + following
        if not is_normalized("NFC", run):
            found.append(index)
            run = following
    return found
