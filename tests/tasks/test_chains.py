"""Chain algorithms against the enumeration of all paths."""

from itertools import product

import numpy as np
import pytest
from scipy.special import softmax

from jmt.corpus.spans import find_spans, mark_spans
from jmt.tasks.chains import FORBIDDEN, Chain, marginals, repair_paths, span_constraints, viterbi

IOB2 = ["I-NP", "O", "B-NP", "B-VP", "I-VP"]
IOBES = [*IOB2, "E-NP", "S-NP", "E-VP", "S-VP"]
both_schemes = pytest.mark.parametrize("labels", [IOB2, IOBES], ids=["IOB2", "IOBES"])


def random_batch(labels, *, rows=40, words=4, scale=2):
    random = np.random.default_rng(0)
    scores = random.normal(scale=scale, size=(rows, words + 1, labels)).astype(np.float32)
    lengths = random.integers(1, words + 1, rows)
    lengths[0] = words
    for row, length in zip(scores, lengths, strict=True):
        row[length:, -2:] = [np.inf, np.nan]
    scores.flags.writeable = False
    return scores, lengths


def random_chain(labels):
    steps = np.random.default_rng(1).normal(scale=2, size=(labels + 2, labels)).astype(np.float32)
    return Chain(steps[0], steps[1:-1], steps[-1])


def score_all_paths(scores, chain):
    words, labels = scores.shape
    paths = np.array(list(product(range(labels), repeat=words)))
    totals = scores[np.arange(words), paths].sum(axis=1, dtype=np.float64)
    totals += chain.transitions[paths[:, :-1], paths[:, 1:]].sum(axis=1)
    return paths, totals + chain.start[paths[:, 0]] + chain.end[paths[:, -1]]


def is_well_formed(path, labels):
    tags = [labels[label] for label in path]
    return tags == mark_spans(find_spans(tags), len(tags), mark_ends=labels == IOBES)


chains = pytest.mark.parametrize(
    "chain", [random_chain(4), span_constraints(IOB2)], ids=["random", "constraints"]
)


@both_schemes
@pytest.mark.parametrize("length", [1, 2, 3])
def test_constraints_allow_exactly_the_well_formed_paths(labels, length):
    constraints = span_constraints(labels)
    assert all(part.dtype == np.float32 for part in constraints)
    paths, totals = score_all_paths(np.zeros((length, len(labels))), constraints)
    for path, total in zip(paths, totals, strict=True):
        assert total == 0 if is_well_formed(path, labels) else total <= FORBIDDEN


def test_labels_that_mark_no_spans_are_unconstrained():
    assert not any(part.any() for part in span_constraints(["NN", "IN", "EX", ""]))


@chains
def test_viterbi_finds_the_best_path(chain):
    scores, lengths = random_batch(len(chain.start))
    found = viterbi(scores, lengths, chain)
    assert found.dtype == np.int64
    for row, length, path in zip(scores, lengths, found, strict=True):
        paths, totals = score_all_paths(row[:length], chain)
        assert path[:length].tolist() == paths[totals.argmax()].tolist()
        assert not path[length:].any()


@both_schemes
@pytest.mark.parametrize("ties", [False, True])
def test_repair_equals_viterbi_in_a_batch_and_alone(labels, ties):
    scores, lengths = random_batch(len(labels), rows=200, words=5)
    if ties:
        scores = scores.round()
    constraints = span_constraints(labels)
    expected = viterbi(scores, lengths, constraints)
    np.testing.assert_array_equal(repair_paths(scores, lengths, constraints), expected)
    for row, length, path in zip(scores, lengths, expected, strict=True):
        assert is_well_formed(path[:length], labels)
        [alone] = repair_paths(row[None], length[None], constraints)
        assert alone.tolist() == path.tolist()


@chains
@pytest.mark.parametrize("scale", [2, 30])
def test_marginals_sum_over_all_paths(chain, scale):
    labels = len(chain.start)
    scores, lengths = random_batch(labels, scale=scale)
    for row, length, found in zip(scores, lengths, marginals(scores, lengths, chain), strict=True):
        paths, totals = score_all_paths(row[:length], chain)
        expected = np.tensordot(softmax(totals), np.eye(labels)[paths], axes=1)
        np.testing.assert_allclose(found[:length], expected, atol=1e-5)
        assert not found[length:].any()


@pytest.mark.parametrize("scale", [1, 1000])
def test_marginals_of_a_long_sentence_are_probabilities(scale):
    scores, lengths = random_batch(len(IOBES), rows=1, words=2000, scale=scale)
    [probabilities] = marginals(scores, lengths, span_constraints(IOBES))
    np.testing.assert_allclose(probabilities[:2000].sum(axis=1), 1, atol=1e-5)


def test_a_label_set_with_no_well_formed_path_still_decodes():
    constraints = span_constraints(["B-NP", "E-NP"])
    scores, lengths = np.zeros((1, 3, 2), np.float32), np.array([3])
    assert repair_paths(scores, lengths, constraints).shape == (1, 3)
    np.testing.assert_allclose(marginals(scores, lengths, constraints).sum(axis=2), 1, atol=1e-5)
