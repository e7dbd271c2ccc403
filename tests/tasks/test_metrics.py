"""Metrics against the official UD scorer, seqeval's port of conlleval, and scipy."""

import io
import math
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from seqeval import metrics as seqeval
from udtools import udeval

from jmt.corpus.sentence import NO_HEAD, NO_LABEL, Sentence
from jmt.tasks.metrics import (
    accuracy,
    attachment_scores,
    regression_scores,
    span_scores,
    token_scores,
)

pytestmark = pytest.mark.filterwarnings("error")
seeds = pytest.mark.parametrize("seed", range(5))


def random_tree(random, length):
    order = random.sample(range(1, 1 + length), length)
    heads = [0] * length
    for position in range(1, length):
        heads[order[position] - 1] = random.choice(order[:position])
    relations = random.choices(["obj", "obl", "obl:tmod", "obl:agent", "punct"], k=length)
    return Sentence(["word"] * length, heads=heads, relations=relations)


def load_in_official_scorer(sentences):
    text = ""
    for sentence in sentences:
        for word, (head, relation) in enumerate(
            zip(sentence.heads, sentence.relations, strict=True), start=1
        ):
            text += f"{word}\tword\t_\t_\t_\t_\t{head}\t{relation}\t_\t_\n"
        text += "\n"
    return udeval.load_conllu(io.StringIO(text), "trees.conllu", {})


def test_accuracy_leaves_out_unlabelled_items():
    assert accuracy(iter(["a", "b", NO_LABEL]), iter(["a", "c", "a"])) == {"accuracy": 0.5}


@seeds
@pytest.mark.parametrize("prefixes", ["BI", "BIES"])
def test_span_scores_equal_seqeval_even_on_ill_formed_tags(prefixes, seed):
    random = Random(seed)
    tags = ["O", *(f"{prefix}-{label}" for prefix in prefixes for label in ("NP", "VP"))]
    gold = [random.choices(tags, k=random.randint(1, 9)) for _ in range(50)]
    predicted = [[random.choice([tag, tag, random.choice(tags)]) for tag in row] for row in gold]
    assert span_scores(gold, predicted) == pytest.approx(
        {
            "f1": seqeval.f1_score(gold, predicted),
            "precision": seqeval.precision_score(gold, predicted),
            "recall": seqeval.recall_score(gold, predicted),
        }
    )


def test_unlabelled_words_are_outside_spans_on_both_sides():
    assert span_scores([["B-NP", NO_LABEL, NO_LABEL]], [["B-NP", "I-NP", "B-VP"]])["f1"] == 1


@seeds
def test_attachment_scores_equal_the_official_scorer(seed):
    random = Random(seed)
    gold = [random_tree(random, random.randint(1, 6)) for _ in range(60)]
    predicted = [random_tree(random, len(sentence.words)) for sentence in gold]
    official = udeval.evaluate(load_in_official_scorer(gold), load_in_official_scorer(predicted))
    scores = attachment_scores(gold, predicted)
    assert scores["uas"] == pytest.approx(official["UAS"].f1)
    assert scores["las"] == pytest.approx(official["LAS"].f1)


@pytest.mark.parametrize(
    ("tags", "is_punctuation"),
    [
        ({}, False),
        ({"upos": ["X", "PUNCT"], "xpos": ["FW", "HYPH"]}, True),
        ({"upos": ["X", "SYM"], "xpos": ["FW", ":"]}, False),
        ({"upos": ["X", NO_LABEL], "xpos": ["FW", ":"]}, True),
        ({"xpos": ["FW", "-LRB-"]}, False),
        *[({"xpos": ["FW", tag]}, True) for tag in ("``", "''", ":", ",", ".")],
    ],
)
def test_punctuation_is_told_by_the_gold_tags(tags, is_punctuation):
    gold = Sentence(["a", "b"], tags=tags, heads=[0, 1], relations=["root", "dep"])
    predicted = Sentence(["a", "b"], heads=[0, 0], relations=["root", "dep"])
    expected = 1 if is_punctuation else 0.5
    assert attachment_scores([gold], [predicted]) == {
        "uas": 0.5,
        "las": 0.5,
        "uas_no_punctuation": expected,
        "las_no_punctuation": expected,
    }


def test_missing_gold_heads_and_relations_are_left_out():
    gold = Sentence(["a", "b", "c"], heads=[0, NO_HEAD, 1], relations=["root", "obj", NO_LABEL])
    predicted = Sentence(["a", "b", "c"], heads=[0, 1, 2], relations=["root", "obj", "obj"])
    scores = attachment_scores([gold], [predicted])
    assert (scores["uas"], scores["las"]) == (0.5, 1)


@seeds
def test_regression_scores_equal_scipy(seed):
    random = Random(seed)
    gold = [random.randint(1, 5) for _ in range(40)]
    predicted = [round(random.gauss(score, 2), 1) for score in gold]
    assert regression_scores(gold, predicted) == pytest.approx(
        {
            "mse": math.dist(gold, predicted) ** 2 / len(gold),
            "pearson": stats.pearsonr(gold, predicted).statistic,
            "spearman": stats.spearmanr(gold, predicted).statistic,
        }
    )


@pytest.mark.parametrize(("first", "second"), [([1], [2]), ([0.1] * 3, [1, 2, 4])])
def test_a_constant_correlates_with_nothing(first, second):
    for scores in (regression_scores(first, second), regression_scores(second, first)):
        assert scores["pearson"] == scores["spearman"] == 0


def test_diverged_predictions_have_the_worst_error():
    scores = regression_scores([1, 2], [1, math.nan])
    assert scores == {"mse": math.inf, "pearson": 0, "spearman": 0}


@pytest.mark.parametrize("metric", [accuracy, span_scores, attachment_scores, regression_scores])
def test_no_data_scores_zero(metric):
    assert set(metric([], []).values()) == {0}


@given(st.lists(st.tuples(st.sampled_from(["O", "A", "B", ""]), st.sampled_from("OABC"))))
def test_token_f1_is_the_micro_average_over_all_labels_but_o(pairs):
    known = [pair for pair in pairs if pair[0]]
    right = missed = invented = 0
    for label in "ABC":
        right += sum(truth == label and guess == label for truth, guess in known)
        missed += sum(truth == label and guess != label for truth, guess in known)
        invented += sum(truth != label and guess == label for truth, guess in known)
    expected = right and right / (right + (missed + invented) / 2)
    found = token_scores([truth for truth, _ in pairs], [guess for _, guess in pairs])
    assert found == {"token_f1": pytest.approx(expected)}
