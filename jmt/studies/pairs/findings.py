"""The counts by which the paper's findings stand or fall."""

from collections.abc import Mapping, Sequence
from itertools import product
from statistics import fmean, median
from typing import Any

Tasks = Mapping[str, Mapping[str, Any]]
"""Each task's part of the study's record."""

_LEVELLING = "slope_30"


def count_findings(tasks: Tasks) -> dict[str, Any]:
    """A task levels off early if its loss falls more slowly than the median at 30% of a run."""
    gains = {
        (main, auxiliary): gain
        for main, task in tasks.items()
        for auxiliary, gain in task["auxiliaries"].items()
    }
    middle = median(task["features"][_LEVELLING] for task in tasks.values())
    is_early = {name: task["features"][_LEVELLING] > middle for name, task in tasks.items()}
    levelling = []
    for sides in product((True, False), repeat=2):
        own = [gains[pair] for pair in gains if tuple(map(is_early.get, pair)) == sides]
        levelling.append({"main_is_early": sides[0], "auxiliary_is_early": sides[1], **_tally(own)})
    return {
        "all": _tally(list(gains.values())),
        "above_twice_as_long": sum(
            gain["f1"] > tasks[main]["twice_as_long"]["f1"] for (main, _), gain in gains.items()
        ),
        "by_auxiliary": {
            name: _tally([gains[pair] for pair in gains if pair[1] == name]) for name in tasks
        },
        "level_off_early": [name for name in tasks if is_early[name]],
        "by_levelling": levelling,
    }


def _tally(gains: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    percents = [gain["gain"] for gain in gains if gain["gain"] is not None]
    return {
        "pairs": len(gains),
        "above_zero": sum(gain["difference"] > 0 for gain in gains),
        "helps": sum(gain["verdict"] == "helps" for gain in gains),
        "hurts": sum(gain["verdict"] == "hurts" for gain in gains),
        "mean_gain": round(fmean(percents), 3) if percents else None,
    }
