"""What can be known of a task before it has a partner: from its data, and from its loss alone."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

import numpy as np
from scipy.spatial.distance import jensenshannon
from scipy.stats import entropy

from jmt.config.embeddings import Embedding, Ngrams
from jmt.corpus.sentence import NO_LABEL, Sentence
from jmt.features.lexicons import normalize
from jmt.features.pretrained import open_source
from jmt.features.vectors import find_vectors

_SLOPE_PERCENTS = (10, 20, 30, 50, 70)
_WINDOW = 1.5
"""A slope is fitted to the steps from 1 / 1.5 to 1.5 times its own."""
_TRIED_SCALES = np.geomspace(1e-4, 1e8, 961)
_UNWRITTEN = "𒀀"
"""A word that no vocabulary has, to learn which piece stands for the unknown."""

DATA_FEATURES = (
    "sentences",
    "labels",
    "tokens_per_type",
    "oov_percent",
    "label_entropy",
    "frobenius_norm",
    "jensen_shannon",
)
CURVE_FEATURES = (*(f"slope_{percent}" for percent in _SLOPE_PERCENTS), "fit_a", "fit_c")


def data_features(
    name: str, train: Sequence[Sentence], scored: Sequence[Sentence], known: Collection[str]
) -> dict[str, float]:
    """Entropy and divergence are in bits. ``known`` is from ``pretrained_words``."""
    words, scored_words = count_words(train), count_words(scored)
    labels = Counter(tag for sentence in train for tag in sentence.tags[name] if tag != NO_LABEL)
    cells = (count for sentence in train for count in Counter(sentence.words).values())
    both = [[own[word] for word in words | scored_words] for own in (words, scored_words)]
    values = (
        len(train),
        len(labels),
        words.total() / len(words),
        100 * sum(count for word, count in words.items() if word not in known) / words.total(),
        entropy(list(labels.values()), base=2),
        math.sqrt(sum(count**2 for count in cells)),
        jensenshannon(*both, base=2) ** 2,
    )
    return dict(zip(DATA_FEATURES, map(float, values), strict=True))


def count_words(sentences: Iterable[Sentence]) -> Counter[str]:
    return Counter(word for sentence in sentences for word in sentence.words)


def pretrained_words(embeddings: Iterable[Embedding], words: Collection[str]) -> set[str]:
    """Those words that have a pretrained vector of their own: in a file, or as a single piece."""
    spellings, known = list(map(normalize, words)), set()
    for embedding in embeddings:
        if source := getattr(embedding, "source", None):
            unknown, *rows = open_source("source", source)[1].rows([_UNWRITTEN, *spellings])
            pieces = zip(words, rows, strict=True)
            known |= {word for word, own in pieces if len(own) == 1 and own != unknown}
        elif (file := getattr(embedding, "file", None)) and not isinstance(embedding, Ngrams):
            lowered = dict(zip(words, map(str.lower, spellings), strict=True))
            found = find_vectors(Path(file), set(lowered.values()), lowercase=True)
            known |= {word for word in words if lowered[word] in found}
    return known


def curve_features(losses: np.ndarray) -> dict[str, float]:
    """From the loss at each step, as (steps,)."""
    values = (*(_slope(losses, percent / 100) for percent in _SLOPE_PERCENTS), *_log_fit(losses))
    return dict(zip(CURVE_FEATURES, map(float, values), strict=True))


def _slope(losses: np.ndarray, share: float) -> float:
    """The change in loss over a whole run, were it to go on as it does at this share of it.

    The line is fitted against the logarithm of the step, in which a loss curve is nearly straight.
    """
    middle = share * len(losses)
    first, last = max(math.floor(middle / _WINDOW), 1), math.ceil(middle * _WINDOW)
    steps = np.arange(first, min(last, len(losses)) + 1)
    return np.polyfit(np.log(steps), losses[steps - 1], 1)[0] / share


def _log_fit(losses: np.ndarray) -> tuple[float, float]:
    """a and c of the a · ln(c · i + d) + b that is closest to the means of each ten steps.

    i counts the steps since the first mean. Scaling c and d together only shifts b, so d is 1.
    For each c the rest is a straight line.
    """
    parts = np.array_split(np.arange(len(losses)), max(len(losses) // 10, 5))
    steps, means = np.transpose([(part.mean(), losses[part].mean()) for part in parts])
    logs = np.log1p(np.outer(_TRIED_SCALES, steps - steps[0]))
    logs -= logs.mean(axis=1, keepdims=True)
    products, squares = logs @ means, np.square(logs).sum(axis=1)
    best = np.argmax(products**2 / squares)
    return products[best] / squares[best], _TRIED_SCALES[best]
