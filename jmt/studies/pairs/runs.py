"""Which runs a study needs, how long they will take, and their results."""

import logging
import time
from collections.abc import Sequence
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

import torch

from jmt.errors import UserError
from jmt.reports.text import duration
from jmt.studies.pairs.bench import Bench
from jmt.studies.pairs.recipe import Recipe
from jmt.studies.runner import Job, Result, run_jobs, unfinished, worker_count

logger = logging.getLogger(__name__)

_TRIAL_STEPS = 20

_benches: dict[str, Bench] = {}
"""This process's bench, under its checksum, so that the data is read once and not for each run."""


class Setting(NamedTuple):
    """A task alone, or with a partner. One that is its own partner just trains twice as long."""

    main: str
    partner: str | None = None


Results = dict[Setting, list[Result]]
"""Each seed's run."""


def needed_settings(tasks: Sequence[str], main: str | None) -> list[Setting]:
    mains = tasks if main is None else [main]
    pairs = [pair for pair in combinations(tasks, 2) if main in (None, *pair)]
    joint = [Setting(*each) for pair in pairs for each in (pair, pair[::-1]) if each[0] in mains]
    return [*map(Setting, mains), *joint, *(Setting(task, task) for task in mains)]


def run_settings(
    bench: Bench,
    settings: Sequence[Setting],
    steps: int,
    seeds: int,
    out: Path,
    workers: int | None,
) -> Results:
    """One joint run serves both of its tasks."""
    _benches.clear()
    _benches[bench.checksum] = bench
    first = bench.config.training.seed
    jobs = [
        _job(bench, each, steps, seed) for seed in range(first, first + seeds) for each in settings
    ]
    if waiting := unfinished(jobs, out):
        seconds = _expected_seconds(bench, waiting, worker_count(workers, len(waiting)))
        logger.info("The %d runs to do should take about %s.", len(waiting), duration(seconds))
    results = run_jobs(jobs, out, workers)
    return {each: results[place :: len(settings)] for place, each in enumerate(settings)}


def train_and_score(
    folder: Path, recipe: Recipe, checksum: str, tasks: list[str], steps: int, seed: int
) -> Result:
    if checksum not in _benches:
        _benches[checksum] = Bench(recipe)
    bench = _benches[checksum]
    if bench.checksum != checksum:
        raise UserError("the data has changed since the study began; repeat the command")
    network, losses = bench.train(tasks, steps, seed)
    return {
        "losses": {name: [round(loss, 5) for loss in losses[name]] for name in tasks},
        "counts": {name: bench.score(network, name) for name in tasks},
    }


def _job(bench: Bench, setting: Setting, steps: int, seed: int) -> Job:
    tasks = [name for name in bench.data if name in setting]
    steps *= 2 if setting.partner == setting.main else 1
    return Job(
        f"{' + '.join(tasks)}, {steps * len(tasks)} steps, seed {seed}",
        train_and_score,
        {
            "recipe": bench.recipe,
            "checksum": bench.checksum,
            "tasks": tasks,
            "steps": steps,
            "seed": seed,
        },
        cost=steps * len(tasks),
    )


def _expected_seconds(bench: Bench, jobs: Sequence[Job], workers: int) -> float:
    """From a short trial of each task, on the threads that one worker will have."""
    threads, runs = torch.get_num_threads(), [job.arguments for job in jobs]
    trial_steps, seed = min(_TRIAL_STEPS, runs[0]["steps"]), runs[0]["seed"]
    seconds = 0.0
    torch.set_num_threads(max(threads // workers, 1))
    try:
        for name in bench.data:
            if own := [run["steps"] for run in runs if name in run["tasks"]]:
                step, rest = _time_trial(bench, name, trial_steps, seed)
                seconds += step * sum(own) + rest * len(own)
    finally:
        torch.set_num_threads(threads)
    return seconds / workers


def _time_trial(bench: Bench, task: str, steps: int, seed: int) -> tuple[float, float]:
    """The seconds for a step, once its kernels are compiled, and for all else in a run."""
    bench.train([task], steps, seed)
    start, ends = time.perf_counter(), []
    network, _ = bench.train([task], steps, seed, lambda *_: ends.append(time.perf_counter()))
    bench.score(network, task)
    step = (ends[-1] - ends[0]) / (steps - 1)
    return step, time.perf_counter() - start - steps * step
