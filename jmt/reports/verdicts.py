"""What the model says of a whole sentence or pair."""

from typing import NamedTuple

from jmt.corpus.sentence import Example

MAX_LABELS = 5


class Verdict(NamedTuple):
    """One task's answer.

    Attributes:
        probabilities: Of every point on a score's scale, or of the likeliest labels in order.
    """

    task: str
    answer: str
    probabilities: list[tuple[str, float]]
    is_score: bool


def verdicts(example: Example) -> list[Verdict]:
    """An example's scores, then its labels."""
    found = []
    for task, score in example.scores.items():
        scale = list(example.probabilities.get(task, {}).items())
        found.append(Verdict(task, f"{score:.2f}", scale, is_score=True))
    for task, label in example.labels.items():
        ranked = sorted(example.probabilities.get(task, {}).items(), key=lambda item: -item[1])
        found.append(Verdict(task, label, ranked[:MAX_LABELS], is_score=False))
    return found
