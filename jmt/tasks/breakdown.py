"""Where a task goes wrong: its scores label by label, and the labels that it confuses."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from jmt.tasks.metrics import match_scores

MAX_CONFUSIONS = 10


class LabelScore(NamedTuple):
    """How well one label is predicted, and how often it occurs in the gold data."""

    label: str
    precision: float
    recall: float
    f1: float
    count: int  # type: ignore[assignment]  # Hides tuple.count.


class Confusion(NamedTuple):
    """How often one label was predicted in place of another."""

    gold: str
    predicted: str
    count: int  # type: ignore[assignment]  # Hides tuple.count.


class Breakdown(NamedTuple):
    """Every label and the commonest confusions, each by falling count and then by name."""

    labels: list[LabelScore]
    confusions: list[Confusion]


def break_down(decisions: Iterable[tuple[str | None, str | None]]) -> Breakdown:
    """Tally (gold, predicted) labels. ``None`` is nothing on that side, as for a missed span."""
    pairs = Counter(decisions)
    gold_counts: Counter[str] = Counter()
    predicted_counts: Counter[str] = Counter()
    confusions = []
    for (gold, predicted), count in pairs.items():
        if gold is not None:
            gold_counts[gold] += count
        if predicted is not None:
            predicted_counts[predicted] += count
        if gold is not None and predicted is not None and gold != predicted:
            confusions.append(Confusion(gold, predicted, count))

    labels = []
    for label in gold_counts | predicted_counts:
        scores = match_scores(pairs[label, label], gold_counts[label], predicted_counts[label])
        labels.append(LabelScore(label, count=gold_counts[label], **scores))
    labels.sort(key=lambda score: (-score.count, score.label))
    confusions.sort(key=lambda confusion: (-confusion.count, confusion))
    return Breakdown(labels, confusions[:MAX_CONFUSIONS])
