"""A model's scores example by example, from which differences can be bootstrapped."""

from collections import defaultdict
from collections.abc import Container, Iterable
from dataclasses import replace
from typing import Any

from jmt.corpus.sentence import NO_HEAD, NO_LABEL, Sentence
from jmt.features.lexicons import normalize
from jmt.inference.evaluation import Evaluation
from jmt.tasks.base import Task
from jmt.tasks.metrics import attachment_outcomes

Tally = tuple[float, int]
"""What an example adds to a metric's numerator, and to its denominator."""


def tally_examples(evaluation: Evaluation, known: Container[str]) -> dict[str, list[Tally]]:
    """Each metric's tallies. Those named ``unknown_…`` are of words that ``known`` lacks."""
    task, tallies = evaluation.task, defaultdict(list)
    for gold, predicted in zip(evaluation.gold, evaluation.predicted, strict=True):
        for metric, tally in _tally(task, gold, predicted).items():
            tallies[metric].append(tally)
        if isinstance(gold, Sentence) and task.main_metric != "f1":
            for metric, tally in _tally(task, _only_unknown(gold, known), predicted).items():
                tallies[f"unknown_{metric}"].append(tally)
    return tallies


def spelling(word: str) -> str:
    """As the table of words has it."""
    return normalize(word).lower()


def _tally(task: Task[Any], gold: Any, predicted: Any) -> dict[str, Tally]:
    match task.main_metric:
        case "las":
            outcomes = attachment_outcomes([gold], [predicted])
            return {metric: _share(own) for metric, own in outcomes.items()}
        case "pearson":
            return {"mse": ((gold.scores[task.name] - predicted.scores[task.name]) ** 2, 1)}
        case "f1":
            spans = list(task.decisions(gold, predicted))
            correct = sum(truth == guess for truth, guess in spans)
            return {"f1": (2 * correct, sum(label is not None for pair in spans for label in pair))}
    return {"accuracy": _share(truth == guess for truth, guess in task.decisions(gold, predicted))}


def _share(outcomes: Iterable[bool]) -> Tally:
    outcomes = list(outcomes)
    return sum(outcomes), len(outcomes)


def _only_unknown(gold: Sentence, known: Container[str]) -> Sentence:
    """Scorers pass over the words that have no gold label, so take those of the known words."""

    def blanked(values: list[Any], blank: Any) -> list[Any]:
        pairs = zip(gold.words, values, strict=True)
        return [blank if spelling(word) in known else value for word, value in pairs]

    tags = {name: blanked(own, NO_LABEL) for name, own in gold.tags.items()}
    return replace(gold, tags=tags, heads=gold.heads and blanked(gold.heads, NO_HEAD))
