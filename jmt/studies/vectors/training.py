"""Skip-gram with negative sampling, in gensim's compiled loops.

gensim's FastText takes a word to be its own row and any list of n-gram rows. Giving it the lists
makes the n-grams those that configs use, and allocates only the rows that some word has.
"""

from collections import Counter
from typing import Any, NamedTuple

import numpy as np
from gensim.models import FastText, Word2Vec
from gensim.models.fasttext import ft_hash_bytes

from jmt.config.embeddings import Ngrams
from jmt.errors import UserError
from jmt.features.lexicons import character_ngrams, ngram_key
from jmt.studies.vectors.progress import steps
from jmt.studies.vectors.settings import Settings
from jmt.studies.vectors.text import Text

BUCKETS = 2_000_000
_LAST_RATE = 1e-6
_FEWEST_WORDS_OF_A_THREAD = 50_000
"""A thread reads whole batches of 10,000 words, and so runs a little into the next one's share."""


class Table(NamedTuple):
    keys: list[str]
    vectors: np.ndarray
    """(keys, width)"""


def train_words(text: Text, settings: Settings, threads: int) -> Table:
    """Plain skip-gram (Mikolov et al. 2013)."""
    model = _new_model(Word2Vec, text, settings)
    _fit(model, text, settings, threads, "Training words")
    return Table(model.wv.index_to_key, model.wv.vectors)


def train_subwords(text: Text, settings: Settings, threads: int) -> tuple[Table, Table]:
    """Words and n-grams, where a word is the mean of its own row and its hashed n-grams'."""
    model = _new_model(FastText, text, settings, max_n=0)
    spellings = _spell(model.wv.index_to_key, settings)
    shared = Counter(ngram for spelling in spellings for ngram in spelling)
    hashes = [ft_hash_bytes(_bracketed(ngram)) % BUCKETS for ngram in shared]
    rows = dict(zip(shared, np.unique(hashes, return_inverse=True)[1].tolist(), strict=True))
    _add_ngrams(model, spellings, rows)
    _fit(model, text, settings, threads, "Training words and n-grams")

    words, ngrams = model.wv.vectors_vocab, model.wv.vectors_ngrams
    for vector, own in zip(words, model.wv.buckets_word, strict=True):
        vector[:] = (vector + ngrams[own].sum(axis=0)) / (1 + len(own))
    return Table(model.wv.index_to_key, words), _most_shared(shared, rows, ngrams, settings)


def train_ngrams(text: Text, settings: Settings, threads: int) -> Table:
    """The n-grams of Hashimoto et al. (2017): a word is their mean, and has no row of its own."""
    model = _new_model(FastText, text, settings, max_n=0)
    model.wv.vectors_vocab[:] = model.wv.vectors_vocab_lockf[:] = 0
    spellings = _spell(model.wv.index_to_key, settings)
    shared = Counter(ngram for spelling in spellings for ngram in spelling)
    rows = {ngram: row for row, ngram in enumerate(shared)}
    _add_ngrams(model, spellings, rows)
    _fit(model, text, settings, threads, "Training n-grams")
    return _most_shared(shared, rows, model.wv.vectors_ngrams, settings)


def _new_model(kind: Any, text: Text, settings: Settings, **more: int) -> Any:
    if max(text.counts.values()) < settings.min_count:
        cause = f"no word occurs {settings.min_count} times"
        raise UserError(f"{cause}; give more text, or a lower --min-count")
    model = kind(
        sg=1,
        vector_size=settings.width,
        window=settings.window,
        negative=settings.negatives,
        ns_exponent=settings.noise_exponent,
        sample=settings.sample,
        min_count=settings.min_count,
        seed=settings.seed,
        **more,
    )
    model.build_vocab_from_freq(text.counts)
    return model


def _spell(words: list[str], settings: Settings) -> list[list[str]]:
    ngrams = Ngrams(sizes=list(settings.sizes))
    return [character_ngrams(word, ngrams) for word in words]


def _bracketed(ngram: str) -> bytes:
    return ngram.replace("#BEGIN#", "<").replace("#END#", ">").encode()


def _add_ngrams(model: Any, spellings: list[list[str]], rows: dict[str, int]) -> None:
    shape = (1 + max(rows.values()), model.vector_size)
    uniform = np.random.default_rng(model.seed + 1).random(shape, dtype=np.float32)
    model.wv.vectors_ngrams = (2 * uniform - 1) / model.vector_size
    model.wv.buckets_word = [np.array([*map(rows.get, own)], np.uint32) for own in spellings]


def _fit(model: Any, text: Text, settings: Settings, threads: int, description: str) -> None:
    """One shard at a time, as gensim tells nothing of its progress within a file."""
    schedule = [*text.shards.items()] * settings.epochs
    read = np.cumsum([0, *(words for _, words in schedule)])
    rates = np.interp(read, [0, read[-1]], [settings.rate, _LAST_RATE]).tolist()
    with steps(description, int(read[-1])) as advance:
        for (shard, words), first, last in zip(schedule, rates, rates[1:], strict=False):
            model.workers = min(threads, 1 + words // _FEWEST_WORDS_OF_A_THREAD)
            model.train(
                corpus_file=str(shard),
                total_words=words,
                epochs=1,
                start_alpha=first,
                end_alpha=last,
            )
            advance(words)


def _most_shared(
    shared: Counter[str], rows: dict[str, int], vectors: np.ndarray, settings: Settings
) -> Table:
    kept = [ngram for ngram, _ in shared.most_common(settings.most_ngrams)]
    return Table([*map(ngram_key, kept)], vectors[[rows[ngram] for ngram in kept]])
