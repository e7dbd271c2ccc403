import random

import pytest

from jmt.corpus.sentence import Pair, Sentence
from jmt.features.batching import cut_batches


def padded_words(batch):
    lengths = [len(row.words) for example in batch for row in example.sentences]
    return len(lengths) * max(lengths)


@pytest.mark.parametrize("are_pairs", [False, True])
@pytest.mark.parametrize("most_examples", [None, 3])
def test_batches_hold_each_example_once_within_the_padded_budget(are_pairs, most_examples):
    generator = random.Random(0)
    lengths = [1500, *(generator.randint(1, 30) for _ in range(199))]
    examples = [Sentence(["a"] * length) for length in lengths]
    if are_pairs:
        examples = list(map(Pair, examples[1::2], examples[::2]))
    batches = list(cut_batches(examples, 200, most_examples))
    batched = [example for batch in batches for example in batch]
    assert sorted(map(id, batched)) == sorted(map(id, examples))
    assert [len(batch) for batch in batches if padded_words(batch) > 200] == [1]
    assert 1 < max(map(len, batches)) <= (most_examples or 200)


def test_no_examples_make_no_batch():
    assert list(cut_batches([], 100)) == []
