"""Gains, features and the classifier, against values that are known by construction."""

import math
from itertools import permutations

import numpy as np
import pytest
from scipy import stats
from tokenizers import Tokenizer, models

from jmt.config.embeddings import Affixes, Pieces, Vectors
from jmt.corpus.sentence import Sentence
from jmt.studies.pairs.classifier import fit_classifier, pair_features, task_folds
from jmt.studies.pairs.features import (
    CURVE_FEATURES,
    DATA_FEATURES,
    curve_features,
    data_features,
    pretrained_words,
)
from jmt.studies.pairs.findings import count_findings
from jmt.studies.pairs.gains import measure_gains

TASKS = list("abcdefgh")
PAIRS = list(permutations(TASKS, 2))


def even(*scores):
    """Counts in which all sentences score alike, so that only the seeds make noise."""
    return np.array([[[score, 100]] * 5 for score in scores])


def test_the_noise_of_seeds_is_that_of_a_paired_t_test():
    alone, joint = (50, 54, 47), (53, 55, 52)
    gain = measure_gains(even(*alone), {"x": even(*joint)})["x"]
    low, high = stats.ttest_rel(joint, alone).confidence_interval()
    assert gain["gain"] == pytest.approx(100 * (sum(joint) / sum(alone) - 1), abs=1e-3)
    assert gain["margin"] == pytest.approx(100 * (high - low) / 2 / np.mean(alone), abs=1e-3)
    assert gain["verdict"] == "noise"


def test_a_steady_difference_is_beyond_noise():
    gains = measure_gains(even(50, 60), {"up": even(55, 66), "down": even(45, 55)})
    assert [gain["verdict"] for gain in gains.values()] == ["helps", "hurts"]


def test_a_gain_that_rests_on_one_sentence_is_noise():
    alone = np.array([[[5, 10]] * 20])
    joint = alone.copy()
    joint[0, 0, 0] = 10
    gain = measure_gains(alone, {"x": joint})["x"]
    assert (gain["gain"], gain["verdict"]) == (5, "noise")


def test_a_lower_error_rate_widens_the_margin():
    usual, strict = (
        measure_gains(even(50, 54), {"x": even(53, 55)}, rate)["x"] for rate in (0.05, 0.005)
    )
    assert strict["margin"] > usual["margin"]


def test_a_gain_over_nothing_has_a_verdict_and_no_size():
    gain = measure_gains(even(0, 0), {"x": even(30, 30)})["x"]
    assert (gain["gain"], gain["margin"], gain["verdict"]) == (None, None, "helps")


def test_data_features():
    train = [Sentence(list("aab"), {"t": list("XXY")}), Sentence(list("bc"), {"t": ["Y", ""]})]
    assert data_features("t", train, [Sentence(["z"])], known={"a", "b"}) == pytest.approx(
        {
            "sentences": 2,
            "labels": 2,
            "tokens_per_type": 5 / 3,
            "oov_percent": 20,
            "label_entropy": 1,
            "frobenius_norm": np.linalg.norm([[2, 1, 0], [0, 1, 1]]),
            "jensen_shannon": 1,
        }
    )
    assert data_features("t", train, train, known=())["jensen_shannon"] == 0


def test_a_word_is_pretrained_if_a_file_or_a_single_piece_has_it(tmp_path):
    (tmp_path / "vectors.txt").write_text("dogs 1 2\nowl 3 4\n")
    pieces = {"[PAD]": 0, "[UNK]": 1, " dog": 2, "##s": 3}
    Tokenizer(models.WordPiece(pieces, unk_token="[UNK]")).save(str(tmp_path / "tokenizer.json"))
    words = ["dog", "dogs", "Owl"]
    assert pretrained_words([Vectors(file=str(tmp_path / "vectors.txt"))], words) == {"dogs", "Owl"}
    assert pretrained_words([Pieces(source=str(tmp_path))], words) == {"dog"}
    assert pretrained_words([Affixes()], words) == set()


@pytest.mark.parametrize(("noise", "tolerance"), [(0, 0.03), (0.05, 0.25)])
def test_curve_features_recover_a_known_curve(noise, tolerance):
    a, c, steps = -0.4, 0.05, np.arange(1, 1001)
    losses = a * np.log(c * steps + 1) + 3 + np.random.default_rng(0).normal(0, noise, 1000)
    slopes = [1000 * a * c / (c * step + 1) for step in (100, 200, 300, 500, 700)]
    expected = [*slopes, a, c / (c * 5.5 + 1)]  # The first ten steps have their middle at 5.5.
    assert list(curve_features(losses).values()) == pytest.approx(expected, rel=tolerance)


def test_the_shortest_and_flattest_curve_has_features():
    assert all(map(math.isfinite, curve_features(np.zeros(10)).values()))


def random_features():
    generator, names = np.random.default_rng(1), (*DATA_FEATURES, *CURVE_FEATURES)
    return {task: {name: generator.uniform(1, 2) for name in names} for task in TASKS}


def test_a_pair_has_both_tasks_features_and_their_ratio():
    features = {"a": {"x": 0}, "b": {"x": 2}, "c": {"x": 8}}
    rows = pair_features(features, [("b", "a"), ("c", "b"), ("b", "c")], ["x"])
    assert rows == pytest.approx(np.array([[0, 0, 0], [1, 1 / 4, 1], [0, 1, 1 / 16]]))


def test_a_task_that_is_left_out_is_in_no_training_pair():
    folds = list(task_folds(PAIRS))
    assert sorted(np.concatenate([unseen for _, unseen in folds])) == list(range(len(PAIRS)))
    for task, (seen, unseen) in zip(TASKS, folds, strict=True):
        assert {PAIRS[number][0] for number in unseen} == {task}
        assert [PAIRS[number] for number in seen] == [own for own in PAIRS if task not in own]


def test_identity_looks_perfect_in_shuffled_folds_while_only_features_carry_over():
    features, gaining = random_features(), "abc"
    for task in TASKS:
        features[task] |= dict.fromkeys(CURVE_FEATURES[:5], 2 if task in gaining else 1)
    fitted = fit_classifier(features, {pair: pair[0] in gaining for pair in PAIRS}, repeats=2)
    left_out = fitted["leave_one_task_out"]
    assert fitted["shuffled"]["task identity"]["accuracy"] > 0.85
    assert left_out["task identity"]["accuracy"] <= left_out["majority"]["accuracy"] == 5 / 8
    assert left_out["curve features"] == {"accuracy": 1, "f1": 1}
    assert left_out["always a gain"]["f1"] == pytest.approx(6 / 11, abs=1e-4)
    name, weight = next(iter(fitted["coefficients"].items()))
    assert len(fitted["coefficients"]) == 42 and name.startswith("main slope") and weight > 0


def test_nothing_is_fitted_if_all_pairs_gain():
    assert fit_classifier(random_features(), dict.fromkeys(PAIRS, True), repeats=1) is None


def test_findings_tell_main_task_from_auxiliary():
    def task(slope, partner, gain, verdict):
        result = {"f1": 0.5 + gain / 200, "difference": gain, "gain": gain, "verdict": verdict}
        return {
            "features": {"slope_30": slope},
            "auxiliaries": {partner: result},
            "twice_as_long": {"f1": 0.5},
        }

    tasks = {"flat": task(-0.1, "steep", 4, "helps"), "steep": task(-2, "flat", -1, "noise")}
    found = count_findings(tasks)
    assert (found["level_off_early"], found["above_twice_as_long"]) == (["flat"], 1)
    assert {name: own["helps"] for name, own in found["by_auxiliary"].items()} == {
        "flat": 0,
        "steep": 1,
    }
    (helped,) = [own for own in found["by_levelling"] if own["helps"]]
    assert (helped["main_is_early"], helped["auxiliary_is_early"]) == (True, False)
