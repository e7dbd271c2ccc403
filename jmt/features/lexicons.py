"""From a word to the rows of an embedding table whose mean is its vector."""

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any, Protocol, Self

from tokenizers import Tokenizer

from jmt.config.embeddings import Affixes, Characters, Counted, Ngrams, Words

UNKNOWN = 0
"""The row of a word none of whose units is known."""

_LONGEST_WORD = 64
_BEGIN, _END = "#BEGIN#", "#END#"
_TYPOGRAPHY = str.maketrans({"‘": "'", "’": "'", "“": '"', "”": '"'})


class Lexicon(Protocol):
    @property
    def size(self) -> int:
        """How many rows the table has."""

    def rows(self, words: list[str]) -> list[list[int]]:
        """At least one row for each word."""

    def to_json(self) -> str: ...


def whole_word(word: str, settings: Words) -> list[str]:
    return [word.lower() if settings.lowercase else word]


def character_ngrams(word: str, settings: Ngrams) -> list[str]:
    """The distinct n-grams of a word between its two marks, which are no unigrams themselves."""
    marked = [_BEGIN, *word, _END]
    ngrams = (
        "".join(marked[start : start + size])
        for size in settings.sizes
        for start in range(len(marked) - size + 1)
    )
    return [ngram for ngram in dict.fromkeys(ngrams) if ngram not in (_BEGIN, _END)]


def ngram_key(ngram: str) -> str:
    """An n-gram as the paper's ``charNgram.txt`` spells it: ``3gram-#BEGIN#Ca``."""
    return f"{len(ngram.replace(_BEGIN, '<').replace(_END, '>'))}gram-{ngram}"


def characters(word: str, settings: Characters) -> list[str]:
    return list(word)


def affixes_and_shape(word: str, settings: Affixes) -> list[str]:
    """For "Cats": ``<c``, ``<ca``, ``>s``, ``>ts`` and so on, and the shape ``=Xxx``."""
    lowered = word.lower()
    return [
        *["<" + lowered[:size] for size in settings.prefixes],
        *[">" + lowered[-size:] for size in settings.suffixes],
        _shape(word.translate(_CLASSES)),
    ]


@lru_cache(1024)
def _shape(classes: str) -> str:
    """Cut each run of one class of characters to two."""
    return "=" + re.sub(r"(.)\1\1+", r"\1\1", classes)


class _CharacterClasses(dict[int, str]):
    """A translation table from characters to their classes, filled as they are met."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        if character.isalpha():
            self[code] = "X" if character.isupper() else "x"
        elif unicodedata.category(character).startswith("M"):
            self[code] = ""
        else:
            self[code] = "d" if character.isdigit() else character
        return self[code]


_CLASSES = _CharacterClasses()
_UNITS: dict[str, Callable[[str, Any], list[str]]] = {
    "words": whole_word,
    "ngrams": character_ngrams,
    "affixes": affixes_and_shape,
    "characters": characters,
}


class Vocabulary:
    """The units of the training data, numbered from 1, with how often each occurs there."""

    def __init__(self, settings: Counted, counts: Mapping[str, int]) -> None:
        self.settings = settings
        self.counts = counts
        self.size = 1 + len(counts)
        self._units = _UNITS[settings.type]
        self._rows = dict(zip(counts, range(1, self.size), strict=True))

    @classmethod
    def from_words(cls, settings: Counted, words: Mapping[str, int]) -> Self:
        counts: Counter[str] = Counter()
        for word, count in words.items():
            for unit in _UNITS[settings.type](normalize(word), settings):
                counts[unit] += count
        return cls(settings, {unit: n for unit, n in counts.items() if n >= settings.min_count})

    def extended(self, words: Mapping[str, int]) -> Self:
        """The units that are new in more training data come after these, which keep their rows."""
        found = self.from_words(self.settings, words).counts
        return type(self)(self.settings, Counter(self.counts) + Counter(found))

    def rows(self, words: list[str]) -> list[list[int]]:
        row, units, settings = self._rows.get, self._units, self.settings
        return [[*filter(None, map(row, units(word, settings)))] or [UNKNOWN] for word in words]

    def to_json(self) -> str:
        return json.dumps(self.counts, separators=(",", ":"))


class WordList:
    """The words that have a pretrained vector. A word that is not there is tried in lower case."""

    def __init__(self, words: list[str]) -> None:
        self.size = 1 + len(words)
        self._rows = dict(zip(words, range(1, self.size), strict=True))

    def rows(self, words: list[str]) -> list[list[int]]:
        return [[self._rows.get(word) or self._rows.get(word.lower(), UNKNOWN)] for word in words]

    def to_json(self) -> str:
        return json.dumps(list(self._rows), separators=(",", ":"))


class WordPieces:
    """The tokenizer of a pretrained model."""

    def __init__(self, description: str) -> None:
        self._tokenizer = Tokenizer.from_str(description)
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._tokenizer.encode_special_tokens = True  # In a user's text, "<s>" is only text.
        self.size = self._tokenizer.get_vocab_size()

    def __reduce__(self) -> tuple[type, tuple[str]]:
        return WordPieces, (self.to_json(),)

    def rows(self, words: list[str]) -> list[list[int]]:
        spaced = [" " + word for word in words]  # So byte-level tokenizers know a word's start.
        # A batch of one: that frees the global lock, yet stays on this thread.
        (pieces,) = self._tokenizer.encode_batch([spaced], True, add_special_tokens=False)
        rows: list[list[int]] = [[] for _ in words]
        for word, piece in zip(pieces.word_ids, pieces.ids, strict=True):
            rows[word or 0].append(piece)
        return [own or [UNKNOWN] for own in rows]

    def marks(self, of_pair: bool = False) -> list[list[int]]:
        """The special pieces before a text, between it and a second one, and after the last."""
        marked = self._tokenizer.encode("a", "b" if of_pair else None)
        marks: list[list[int]] = [[] for _ in range(3 if of_pair else 2)]
        passed = 0
        for piece, text in zip(marked.ids, marked.sequence_ids, strict=True):
            if text is None:
                marks[passed].append(piece)
            else:
                passed = text + 1
        return marks

    @property
    def has_segments(self) -> bool:
        """Whether the pieces of a second text are marked as such, as they are for BERT."""
        return any(self._tokenizer.encode("a", "b").type_ids)

    def to_json(self) -> str:
        return self._tokenizer.to_str()


def normalize(word: str) -> str:
    """The spelling that the model sees: composed, with straight quotes, of bounded length."""
    if len(word) > _LONGEST_WORD:
        word = word[: _LONGEST_WORD // 2] + word[-_LONGEST_WORD // 2 :]
    if word.isascii():
        return word
    encodable = word.encode(errors="replace").decode()
    return unicodedata.normalize("NFC", encodable).translate(_TYPOGRAPHY)
