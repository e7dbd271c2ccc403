"""Count-based word vectors: co-occurrence, positive pointwise mutual information, and an SVD."""

from itertools import islice

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.utils.extmath import randomized_svd

from jmt.errors import UserError
from jmt.studies.vectors.spaces import MOST_WORDS, Vectors
from jmt.studies.vectors.text import Text

CONTEXTS, WIDTH, MIN_COUNT = 10_000, 100, 5
_PASSAGES_AT_ONCE = 100_000


def count_vectors(text: Text) -> Vectors:
    common = text.counts.most_common(MOST_WORDS)
    words = [word for word, count in common if count >= MIN_COUNT and word[0].isalpha()]
    if len(words) < 2:
        raise UserError(f"the text needs words that occur {MIN_COUNT} times or more")
    weights = positive_pmi(cooccurrences(text, words))
    left, sizes, _ = randomized_svd(weights, min(WIDTH, len(words)), n_iter=4, random_state=0)
    return dict(zip(words, left * np.sqrt(sizes), strict=True))


def cooccurrences(text: Text, words: list[str]) -> sparse.csr_array:
    """(words, the first of them): how many passages have both of two different words."""
    counter = CountVectorizer(vocabulary=words, analyzer=str.split, binary=True, dtype=np.float32)
    passages = (line for block in text.blocks() for line in block.splitlines())
    counts = sparse.csr_array((len(words), min(CONTEXTS, len(words))), dtype=np.float32)
    while batch := list(islice(passages, _PASSAGES_AT_ONCE)):
        present = sparse.csr_array(counter.transform(batch))
        counts += present.T.tocsr() @ present[:, :CONTEXTS]
    return counts - sparse.diags_array(counts.diagonal(), shape=counts.shape)


def positive_pmi(counts: sparse.csr_array) -> sparse.csr_array:
    weights = counts.tocoo(copy=True)
    by_chance = counts.sum(axis=1)[weights.row] * counts.sum(axis=0)[weights.col] / counts.sum()
    weights.data = np.log(np.maximum(weights.data / by_chance, 1))
    weights.eliminate_zeros()
    return weights.tocsr()
