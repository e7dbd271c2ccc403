"""What a task gains from each partner, and whether that is more than noise."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from scipy import stats

from jmt.studies.uncertainty import Interval, ratio_interval, seed_scores

ERROR_RATE = 0.05

Counts = np.ndarray
"""(seeds, sentences, 2): what each sentence adds above and below the line of F1."""


def measure_gains(
    alone: Counts, joint: Mapping[str, Counts], error_rate: float = ERROR_RATE
) -> dict[str, dict[str, Any]]:
    """One task's F1 with each partner, and its relative gain in percent with a margin of noise.

    The margin joins two kinds of chance: which sentences are scored, and which seeds are drawn.
    A gain over an F1 of 0 is None, but it still gets a verdict.
    """
    quantile = 1 - error_rate / 2
    baseline = float(seed_scores(alone).mean())
    seed_margin = _seed_margin(np.stack([*map(seed_scores, (alone, *joint.values()))]), quantile)
    gains = {}
    for partner, counts in joint.items():
        difference, low, high = ratio_interval(counts, alone)
        sentence_margin = (high - low) / 2 * stats.norm.ppf(quantile) / stats.norm.ppf(0.975)
        margin = float(np.hypot(sentence_margin, seed_margin))
        sign = Interval(difference, difference - margin, difference + margin).sign
        gains[partner] = {
            **describe_scores(counts),
            "difference": round(difference, 6),
            "gain": round(100 * difference / baseline, 3) if baseline else None,
            "margin": round(100 * margin / baseline, 3) if baseline else None,
            "verdict": {1: "helps", 0: "noise", -1: "hurts"}[sign],
        }
    return gains


def describe_scores(counts: Counts) -> dict[str, Any]:
    scores = seed_scores(counts)
    return {"f1": round(float(scores.mean()), 6), "f1_by_seed": scores.round(6).tolist()}


def _seed_margin(scores: np.ndarray, quantile: float) -> float:
    """For the difference between two rows' means, given (settings, seeds).

    Two seeds say little about one setting, so all of a task's settings share one variance. What
    a seed does to all of them alike cancels in a difference, and is taken out.
    """
    settings, seeds = scores.shape
    if not (freedom := (settings - 1) * (seeds - 1)):
        return 0.0
    residuals = scores - scores.mean(axis=0) - scores.mean(axis=1, keepdims=True) + scores.mean()
    variance = np.square(residuals).sum() / freedom
    return float(stats.t.ppf(quantile, freedom) * np.sqrt(2 * variance / seeds))
