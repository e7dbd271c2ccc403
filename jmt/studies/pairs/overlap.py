"""Keeping the sentences that any task is scored on out of every task's training data."""

import logging
import re
import unicodedata
from collections.abc import Mapping
from functools import lru_cache

from jmt.corpus.sentence import Example
from jmt.errors import UserError
from jmt.tasks.data import Splits

logger = logging.getLogger(__name__)

_ACCENTS = re.compile("[\u0300-\u036f]")
_PENN_BRACKETS = frozenset(["-lrb-", "-rrb-", "-lsb-", "-rsb-", "-lcb-", "-rcb-"])


def without_scored_sentences(data: Mapping[str, Splits]) -> dict[str, Splits]:
    """The same for all pairs, so that a task trains on the same sentences with any partner."""
    scored = {name: scored_fingerprints(splits) for name, splits in data.items()}
    barred = set().union(*scored.values())
    cleared = {}
    for name, splits in data.items():
        prints = list(map(fingerprint, splits.train))
        kept = [each for each, own in zip(splits.train, prints, strict=True) if own not in barred]
        owners = ", ".join(other for other in data if not scored[other].isdisjoint(prints))
        if not kept:
            cause = f"every training sentence is a dev or test sentence of {owners}"
            raise UserError(f"tasks.{name}: {cause}; give these tasks splits that agree")
        if owners:
            message = "%s: %d training sentences are left out, being dev or test sentences of %s."
            logger.info(message, name, len(prints) - len(kept), owners)
        cleared[name] = splits._replace(train=kept)
    return cleared


def scored_fingerprints(splits: Splits) -> set[str]:
    return set(map(fingerprint, (*splits.dev, *splits.test)))


def fingerprint(example: Example) -> str:
    """A sentence without what corpora write differently: spaces, case, accents, punctuation."""
    words = example.sentences[0].words
    return "".join(map(_letters, words)) or "".join(words)


@lru_cache(100_000)
def _letters(word: str) -> str:
    plain = _ACCENTS.sub("", unicodedata.normalize("NFKD", word).casefold())
    if plain in _PENN_BRACKETS:
        return ""
    return "".join(sign for sign in plain if unicodedata.category(sign)[0] in "LMN")
