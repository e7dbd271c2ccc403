"""The standard score of each task type. A score that is undefined is 0, never NaN."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from jmt.corpus.sentence import NO_HEAD, NO_LABEL, Sentence
from jmt.corpus.spans import OUTSIDE, find_spans

_PENN_PUNCTUATION = frozenset(["``", "''", ":", ",", "."])


def accuracy(gold: Iterable[str], predicted: Iterable[str]) -> dict[str, float]:
    """Score labels, leaving out the items that have no gold label."""
    pairs = zip(gold, predicted, strict=True)
    return {"accuracy": _share([truth == guess for truth, guess in pairs if truth != NO_LABEL])}


def span_scores(
    gold: Iterable[Sequence[str]], predicted: Iterable[Sequence[str]]
) -> dict[str, float]:
    """Score the spans in sentences of tags, as ``conlleval`` does.

    A word that has no gold tag is outside every span, on both sides.
    """
    correct = gold_count = predicted_count = 0
    for gold_tags, predicted_tags in zip(gold, predicted, strict=True):
        pairs = zip(gold_tags, predicted_tags, strict=True)
        gold_spans = find_spans(gold_tags)
        spans = find_spans([OUTSIDE if truth == NO_LABEL else guess for truth, guess in pairs])
        correct += len(set(gold_spans).intersection(spans))
        gold_count += len(gold_spans)
        predicted_count += len(spans)
    return match_scores(correct, gold_count, predicted_count)


def token_scores(gold: Iterable[str], predicted: Iterable[str]) -> dict[str, float]:
    """Metal's score: the F1 of single words' labels, over all labels but ``O``."""
    return {"token_f1": _ratio(*token_counts(gold, predicted))}


def token_counts(gold: Iterable[str], predicted: Iterable[str]) -> tuple[int, int]:
    """What some words add above and below the line of that F1."""
    pairs = [sides for sides in zip(gold, predicted, strict=True) if sides[0] != NO_LABEL]
    correct = sum(truth == guess != OUTSIDE for truth, guess in pairs)
    labelled = sum((truth != OUTSIDE) + (guess != OUTSIDE) for truth, guess in pairs)
    return 2 * correct, labelled


def match_scores(correct: int, gold_count: int, predicted_count: int) -> dict[str, float]:
    """Turn counts into F1, precision and recall."""
    return {
        "f1": _ratio(2 * correct, gold_count + predicted_count),
        "precision": _ratio(correct, predicted_count),
        "recall": _ratio(correct, gold_count),
    }


def attachment_scores(gold: Sequence[Sentence], predicted: Sequence[Sentence]) -> dict[str, float]:
    """Score trees as the official UD scorer does, and again without punctuation.

    Relation subtypes are ignored. A word that has no gold head is left out, and one that has no
    gold relation is left out of the labelled scores.
    """
    return {name: _share(own) for name, own in attachment_outcomes(gold, predicted).items()}


def attachment_outcomes(
    gold: Sequence[Sentence], predicted: Sequence[Sentence]
) -> dict[str, list[bool]]:
    """For each of those scores, whether each word that counts is right."""
    outcomes: dict[str, list[bool]] = {
        name: [] for name in ("uas", "las", "uas_no_punctuation", "las_no_punctuation")
    }
    for truth, guess in zip(gold, predicted, strict=True):
        words = zip(_arcs(truth), _arcs(guess), _punctuation(truth), strict=True)
        for (gold_head, gold_relation), (head, relation), is_punctuation in words:
            if gold_head == NO_HEAD:
                continue
            for suffix in ("",) if is_punctuation else ("", "_no_punctuation"):
                outcomes["uas" + suffix].append(head == gold_head)
                if gold_relation != NO_LABEL:
                    outcomes["las" + suffix].append(head == gold_head and relation == gold_relation)
    return outcomes


def regression_scores(gold: Sequence[float], predicted: Sequence[float]) -> dict[str, float]:
    """Score numbers by mean squared error and by correlation.

    A diverged model's predictions get an infinite error, since 0 would rank it best.
    """
    if len(gold) != len(predicted):
        raise ValueError(f"{len(gold)} gold scores but {len(predicted)} predictions")
    truth, guess = np.array([gold, predicted], np.float64)
    if not (np.isfinite(truth).all() and np.isfinite(guess).all()):
        return {"mse": math.inf, "pearson": 0.0, "spearman": 0.0}
    return {
        "mse": _ratio(np.square(truth - guess).sum(), len(truth)),
        "pearson": _correlation(truth, guess),
        "spearman": _correlation(_ranks(truth), _ranks(guess)),
    }


def _ratio(part: float, whole: float) -> float:
    return float(part / whole) if whole else 0.0


def _share(outcomes: Sequence[bool]) -> float:
    return _ratio(sum(outcomes), len(outcomes))


def _arcs(sentence: Sentence) -> list[tuple[int, str]]:
    """Each word's head, and its relation without the subtype."""
    heads = sentence.heads or [NO_HEAD] * len(sentence.words)
    relations = sentence.relations or [NO_LABEL] * len(sentence.words)
    return [
        (head, relation.partition(":")[0]) for head, relation in zip(heads, relations, strict=True)
    ]


def _punctuation(sentence: Sentence) -> list[bool]:
    """Whether each word is punctuation, by its universal tag or, lacking that, its Penn tag.

    In that column, converters of the Penn Treebank repeat the Penn tag or write a full stop.
    """
    untagged = [NO_LABEL] * len(sentence.words)
    tags = zip(
        sentence.tags.get("upos", untagged), sentence.tags.get("xpos", untagged), strict=True
    )
    return [
        universal == "PUNCT" or (penn in _PENN_PUNCTUATION and universal in (NO_LABEL, penn, "."))
        for universal, penn in tags
    ]


def _correlation(first: np.ndarray, second: np.ndarray) -> float:
    if len(first) < 2 or np.ptp(first) == 0 or np.ptp(second) == 0:
        return 0.0
    first, second = first - first.mean(), second - second.mean()
    cosine = _ratio(first @ second, math.sqrt((first @ first) * (second @ second)))
    return max(-1.0, min(1.0, cosine))


def _ranks(values: np.ndarray) -> np.ndarray:
    """Rank from 1, giving tied values the mean of their ranks."""
    _, groups, counts = np.unique(values, return_inverse=True, return_counts=True)
    return (counts.cumsum() - (counts - 1) / 2)[groups]
