"""Where each embedding's rows come from: the training data, or something pretrained."""

import random
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from jmt.config.embeddings import Counted, Embedding, Pieces, Placed, Transformer, Vectors, Words
from jmt.corpus.sentence import Example, Pair
from jmt.errors import UserError
from jmt.features.lexicons import Lexicon, Vocabulary, normalize
from jmt.features.places import Places
from jmt.features.pretrained import load_pieces, open_source
from jmt.features.starting_rows import starting_rows
from jmt.features.vectors import load_vectors
from jmt.model.transformer import describe_encoder
from jmt.tasks.data import words_of

_MEASURED_TEXTS = 200


class Source(NamedTuple):
    """An embedding's final settings, its lexicon, and the arguments of ``fill``."""

    settings: Embedding
    lexicon: Lexicon | Places
    pretrained: tuple[Any, ...] = ()


def prepare_embedding(
    name: str,
    settings: Embedding,
    examples: Sequence[Example],
    words: Counter[str],
    old: Any,
    is_guarded: bool,
) -> Source:
    """Find the rows that some training examples call for.

    Args:
        words: Their words, from ``count_words``.
        old: Its lexicon in the model of ``start_from``, if it is there.
        is_guarded: Whether a task without data depends on it. If so it gains no affixes, n-grams
            or characters, since each would at once change the vectors of the words that have it.
    """
    key = f"embeddings.{name}"
    sentences = [sentence for example in examples for sentence in example.sentences]
    if isinstance(settings, Placed):
        values = [value for sentence in sentences for value in sentence.features.get(name, ())]
        return Source(settings, Places(name, settings, (old.values if old else []) + values))
    if is_guarded and not isinstance(settings, Words):
        return Source(settings, old)
    if isinstance(settings, Counted):
        vocabulary = old.extended(words) if old else Vocabulary.from_words(settings, words)
        return Source(settings, vocabulary, () if old else starting_rows(key, vocabulary))
    if old:
        return Source(settings, old)
    if isinstance(settings, Transformer):
        folder, pieces = open_source(f"{key}.source", settings.source)
        pairs = [example for example in examples if isinstance(example, Pair)]
        texts: Sequence[Example] = pairs if settings.reads_pairs else sentences
        if not texts:
            raise UserError(f"{key}.reads_pairs: no task has pairs to train on")
        drawn = random.Random(0).sample(texts, min(len(texts), _MEASURED_TEXTS))
        sample = [
            pieces.rows([*map(normalize, words)]) for text in drawn for words in words_of(text)
        ]
        return Source(describe_encoder(key, settings, folder), pieces, (folder, sample))
    lexicon, table = _load_table(key, settings, words)
    return Source(settings.model_copy(update={"width": table.shape[1]}), lexicon, (table,))


def _load_table(key: str, settings: Pieces | Vectors, words: Counter[str]) -> Any:
    if isinstance(settings, Pieces):
        return load_pieces(f"{key}.source", settings.source, settings.width)
    return load_vectors(settings, words)


def count_words(examples: Sequence[Example]) -> Counter[str]:
    """Count a sentence once however many tasks have it, so that rare words stay rare."""
    distinct = dict.fromkeys(words for example in examples for words in words_of(example))
    return Counter(word for words in distinct for word in words)
