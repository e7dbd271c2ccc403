"""Trains the agent with and without its auxiliary tasks, and measures how soon each learns."""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np

from jmt.reports.sheet import Sheet
from jmt.studies.runner import Job, Result, run_jobs
from jmt.studies.unreal.agent import Agent, Episode
from jmt.studies.unreal.environments import make_environments
from jmt.studies.unreal.report import check_folder, write_report
from jmt.studies.unreal.settings import Settings

_POINTS = 50


def compare(settings: Settings, seeds: int, out: Path, workers: int | None) -> Sheet:
    """With every auxiliary task switched off, there is only the baseline."""
    check_folder(out)
    make_environments(settings.environment, 1).close()
    agents = {"A2C": settings.baseline}
    if settings.auxiliaries:
        agents["UNREAL"] = settings
    jobs = [
        Job(f"{name}, seed {seed}", train, own.model_dump() | {"seed": seed})
        for seed in range(settings.seed, settings.seed + seeds)
        for name, own in agents.items()
    ]
    results = run_jobs(jobs, out, workers)
    runs = {name: results[place :: len(agents)] for place, name in enumerate(agents)}
    return write_report(settings, runs, out)


def train(_folder: Path, **values: Any) -> Result:
    settings = Settings(**values)
    with closing(make_environments(settings.environment, settings.copies)) as environments:
        agent = Agent(environments, settings)
        while agent.steps < settings.steps:
            losses = agent.advance()
    return {"seed": settings.seed, "last_losses": losses} | measure(agent.episodes, settings)


def measure(episodes: Sequence[Episode], settings: Settings) -> Result:
    """Follow the mean return of the latest episodes. Only a full window can reach the target."""
    scores, window = np.array([episode.score for episode in episodes]), settings.window
    means = [scores[max(end - window, 0) : end].mean() for end in range(1, len(scores) + 1)]
    full = zip(episodes[window - 1 :], means[window - 1 :], strict=True)
    reached = next((episode for episode, mean in full if mean >= settings.target), None)
    marks = [settings.steps * point // _POINTS for point in range(1, _POINTS + 1)]
    counts = np.searchsorted([episode.steps for episode in episodes], marks, side="right")
    curve = {mark: round(means[n - 1], 4) for mark, n in zip(marks, counts, strict=True) if n}
    return {
        "steps_to_target": reached.steps if reached else None,
        "seconds_to_target": round(reached.seconds, 1) if reached else None,
        "final_return": curve.get(settings.steps),
        "curve": curve,
    }
