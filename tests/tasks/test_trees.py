"""Tree decoding against the enumeration of all trees."""

from functools import cache
from itertools import combinations, product

import numpy as np
import pytest

from jmt.tasks.eisner import best_projective_trees
from jmt.tasks.spanning_tree import best_spanning_tree
from jmt.tasks.trees import decode_trees, is_projective, is_tree

both_repairs = pytest.mark.parametrize("projective", [False, True])


def reaches_one_root(heads):
    reached = {0}
    for _ in heads:
        reached |= {word for word, head in enumerate(heads, start=1) if head in reached}
    return len(reached) == 1 + len(heads) and list(heads).count(0) == 1


def has_crossing(heads):
    arcs = sorted(sorted(arc) for arc in enumerate(heads, start=1))
    return any(one[0] < other[0] < one[1] < other[1] for one, other in combinations(arcs, 2))


@cache
def all_trees(length, projective):
    if projective:
        return np.array([tree for tree in all_trees(length, False) if not has_crossing(tree)])
    choices = [set(range(1 + length)) - {word} for word in range(1, 1 + length)]
    return np.array([heads for heads in product(*choices) if reaches_one_root(heads)])


def total(scores, heads):
    return scores[np.arange(len(scores)), heads].sum(axis=-1, dtype=np.float64)


def random_scores(random, length):
    scores = random.normal(size=(length, 1 + length)).astype(np.float32)
    scores[:, 0] += random.normal(scale=2)
    np.fill_diagonal(scores[:, 1:], -1e9)
    return scores


def decode(sentences, *, projective, padding=0):
    lengths = np.array([len(scores) for scores in sentences])
    words = lengths.max() + padding
    batch = np.full((len(sentences), words, 1 + words), -1e9, np.float32)
    for row, scores in zip(batch, sentences, strict=True):
        row[: len(scores), : 1 + len(scores)] = scores
        row[len(scores) :, -2:] = [np.inf, np.nan]
    batch.flags.writeable = False
    heads = decode_trees(batch, lengths, projective=projective)
    assert heads.dtype == np.int64
    assert not heads[np.arange(words) >= lengths[:, None]].any()
    return [row[:length].tolist() for row, length in zip(heads, lengths, strict=True)]


def favouring(heads):
    scores = np.full((len(heads), 1 + len(heads)), -5, np.float32)
    scores[np.arange(len(heads)), heads] = 0
    np.fill_diagonal(scores[:, 1:], -1e9)
    return scores


@pytest.mark.parametrize("length", range(1, 6))
def test_checks_agree_with_the_definitions(length):
    for heads in product(range(1 + length), repeat=length):
        assert is_tree(heads) == reaches_one_root(heads)
    for tree in all_trees(length, False).tolist():
        assert is_projective(tree) != has_crossing(tree)


@both_repairs
@pytest.mark.parametrize("ties", [False, True])
@pytest.mark.parametrize("length", range(1, 7))
def test_searches_find_the_best_tree(length, ties, projective):
    random = np.random.default_rng(length)
    batch = np.stack([random_scores(random, length) for _ in range(60)])
    if ties:
        batch = batch.round()
    trees = best_projective_trees(batch) if projective else map(best_spanning_tree, batch)
    candidates = all_trees(length, projective)
    for scores, tree in zip(batch, trees, strict=True):
        assert (candidates == tree).all(axis=1).any()
        assert total(scores, tree) == pytest.approx(total(scores, candidates).max(), abs=1e-5)


@both_repairs
def test_best_heads_are_kept_if_a_tree_and_otherwise_repaired(projective):
    random = np.random.default_rng(0)
    sentences = [random_scores(random, length) for length in random.integers(1, 7, 300)]
    for scores, heads in zip(sentences, decode(sentences, projective=projective), strict=True):
        expected = scores.argmax(axis=1)
        if not reaches_one_root(expected):
            candidates = all_trees(len(scores), projective)
            expected = candidates[total(scores, candidates).argmax()]
        assert heads == expected.tolist()


@pytest.mark.parametrize("rows", [1, 2])
def test_a_crossing_tree_needs_no_repair(rows):
    assert decode([favouring([3, 4, 0, 3])] * rows, projective=True) == [[3, 4, 0, 3]] * rows


@pytest.mark.parametrize("length", [4, 8, 9, 16, 17])
def test_the_deepest_crossing_tree_needs_no_repair(length):
    heads = [3, 0, 2, 1, *range(4, length)]
    assert decode([favouring(heads)] * 2, projective=True) == [heads] * 2


@both_repairs
def test_padding_and_other_rows_change_nothing_even_with_ties(projective):
    random = np.random.default_rng(1)
    sentences = [random_scores(random, length).round() for length in random.integers(1, 20, 50)]
    together = decode(sentences, projective=projective, padding=3)
    for padding in (0, 2):
        alone = [decode([one], projective=projective, padding=padding)[0] for one in sentences]
        assert alone == together


@both_repairs
@pytest.mark.parametrize("score", [0, -np.inf, np.nan])
def test_meaningless_scores_still_give_a_tree(score, projective):
    scores = np.full((7, 8), score, np.float32)
    assert all(map(reaches_one_root, decode([scores] * 2, projective=projective)))


@pytest.mark.parametrize(("projective", "length"), [(False, 2000), (True, 300)])
def test_long_sentences(projective, length):
    scores = random_scores(np.random.default_rng(2), length)
    [heads] = decode([scores], projective=projective)
    assert is_tree(heads)
    assert is_projective(heads) == projective
