"""From tallies to a table's figures: scores, differences, and a verdict on each claim."""

from collections.abc import Container, Mapping, Sequence
from typing import Any

import numpy as np

from jmt.studies.paper.design import Claim, ScoreTable, design
from jmt.studies.runner import Result
from jmt.studies.uncertainty import (
    Interval,
    across_seeds,
    mean_and_spread,
    ratio_interval,
    seed_scores,
)

Results = Mapping[tuple[str, str], Sequence[Result]]
"""For a model and a task, the result of each seed."""

_VERDICTS = {1: "holds", 0: "within noise", -1: "fails"}


class Figures:
    """In the paper's units: percentages, but for the mean squared error."""

    def __init__(self, table: ScoreTable, results: Results) -> None:
        self._table = table
        self._published = {
            (model, measure): figure
            for model, figures in table.published.items()
            for measure, figure in zip(table.measures, figures, strict=True)
        }
        self._tallies: dict[tuple[str, str], np.ndarray] = {}
        for model, name in self._published:
            measure = design().measures[name]
            if seeds := results.get((model, measure.task)):
                tallies = [seed[table.split][measure.task][measure.metric] for seed in seeds]
                self._tallies[model, name] = np.array(tallies, float) * [_scale(name), 1]

    def rows(self) -> list[dict[str, Any]]:
        return [
            self._row(model, measure)
            for measure in self._table.measures
            for model in self._table.published
            if (model, measure) in self._tallies or self._published[model, measure] is not None
        ]

    def verdicts(self, comparable: Container[str]) -> list[dict[str, Any]]:
        """A claim against another system is tested only on a task with the paper's data."""
        return [
            self._verdict(claim, measure)
            for claim in self._table.claims
            for measure in claim.measures or self._table.measures
            if (claim.better, measure) in self._tallies
            if (claim.worse, measure) in self._tallies
            or design().measures[measure].task in comparable
        ]

    def _row(self, model: str, measure: str) -> dict[str, Any]:
        row: dict[str, Any] = {
            "measure": measure,
            "model": model,
            "paper": self._published[model, measure],
        }
        if (tallies := self._tallies.get((model, measure))) is None:
            return row
        seeds, first = seed_scores(tallies).tolist(), next(iter(self._table.published))
        ours, spread = mean_and_spread(seeds)
        row |= {"ours": ours, "spread": spread, "seeds": seeds}
        if model != first:
            row["difference"] = ratio_interval(tallies, self._tallies[first, measure])._asdict()
        return row

    def _verdict(self, claim: Claim, measure: str) -> dict[str, Any]:
        """The interval here covers the choice of seeds as well as that of examples."""
        better, worse = (
            self._tallies[claim.better, measure],
            self._tallies.get((claim.worse, measure)),
        )
        interval = ratio_interval(better, worse)
        if worse is None:
            published = self._published[claim.worse, measure] or 0
            interval = Interval(*(end - published for end in interval))
        sides = [seed_scores(side).tolist() for side in (better, worse) if side is not None]
        interval = across_seeds(interval, sides)
        direction = -1 if design().measures[measure].metric == "mse" else 1
        return {
            "claim": claim.text,
            "measure": measure,
            "better": claim.better,
            "worse": claim.worse,
            "difference": interval._asdict(),
            "covers_seeds": max(map(len, sides)) > 1,
            "verdict": _VERDICTS[interval.sign * direction],
        }


def _scale(measure: str) -> int:
    return 1 if design().measures[measure].metric == "mse" else 100
