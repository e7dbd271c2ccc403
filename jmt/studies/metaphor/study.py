"""Runs the experiment in each space, and writes the figures."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from jmt.files import checksum, write_atomically
from jmt.reports.sheet import Sheet
from jmt.studies.metaphor.data import Data, data_files, read_data
from jmt.studies.metaphor.experiment import run_space
from jmt.studies.metaphor.report import page, sheets
from jmt.studies.metaphor.saved import RECORD
from jmt.studies.metaphor.spaces import Kind, file_of
from jmt.studies.records import write_record
from jmt.studies.runner import Job, Result, run_jobs
from jmt.studies.uncertainty import ratio_interval


def run_study(
    spaces: Sequence[tuple[Kind, str]], out: Path, quick: bool, shuffles: int, workers: int | None
) -> list[Sheet]:
    files = data_files(quick)
    jobs = [_job(name, *space, files, shuffles) for space, name in _names(spaces).items()]
    data, results = read_data(files), run_jobs(jobs, out, workers)
    job, best = max(
        zip(jobs, results, strict=True),
        key=lambda run: run[1]["systems"][run[1]["kept"]][0]["cross_validated_f1"],
    )
    subsets = _test_subsets(data)
    figures = {
        "chosen": {"space": job.name, "system": best["kept"], "folder": f"runs/{job.key}"},
        "pairs": {name: int(own.sum()) for name, own in subsets.items()},
        "spaces": [
            {"name": job.name, **result, "systems": _score(result, data, subsets)}
            for job, result in zip(jobs, results, strict=True)
        ],
    }
    write_record(out / RECORD, figures)
    write_atomically(out / "scores.md", page(figures))
    return sheets(figures)


def _names(spaces: Sequence[tuple[Kind, str]]) -> dict[tuple[Kind, str], str]:
    """Of each distinct space: the last part of its place, unless another has that too."""
    last_parts = Counter(Path(place).name for _, place in set(spaces))
    names = {}
    for kind, place in spaces:
        name = Path(place).name if last_parts[Path(place).name] == 1 else place
        names[kind, place] = f"counts of {name}" if kind == "text" else name
    return names


def _job(name: str, kind: Kind, place: str, files: dict[str, Path], shuffles: int) -> Job:
    arguments = {
        "kind": kind,
        "place": place,
        "files": {name: str(file) for name, file in files.items()},
        "shuffles": shuffles,
        "checksums": [*map(checksum, [file_of(kind, place), *files.values()])],
    }
    return Job(name, run_space, arguments)


def _test_subsets(data: Data) -> dict[str, np.ndarray]:
    seen = set(data.train.words)
    is_new = np.array([pair not in seen for pair in data.test.words])
    return {"all": np.ones_like(is_new), "not_in_training": is_new}


def _score(result: Result, data: Data, subsets: dict[str, np.ndarray]) -> dict[str, Any]:
    answers = {
        name: np.array([run["answers"] for run in runs]) for name, runs in result["systems"].items()
    }
    scored: dict[str, dict[str, Any]] = {}
    for name, runs in result["systems"].items():
        scored[name] = {
            "runs": [{key: run[key] for key in run if key != "answers"} for run in runs]
        }
        for subset, kept in subsets.items():
            gold = data.test.is_metaphor[kept]
            scored[name][subset] = intervals(
                gold, answers[name][:, kept], answers["plain"][:, kept]
            )
    return scored


def intervals(gold: np.ndarray, answers: np.ndarray, plain: np.ndarray) -> dict[str, Any]:
    """Of the metaphorical class, as the mean over the runs in (runs, pairs) answers."""

    def ratios(given: np.ndarray) -> dict[str, np.ndarray]:
        hits, claimed = given & gold, given.astype(float)
        actual = np.broadcast_to(gold, given.shape).astype(float)
        below = {"precision": claimed, "recall": actual, "f1": (claimed + actual) / 2}
        return {name: np.stack([hits, own], axis=-1) for name, own in below.items()}

    own = ratios(answers)
    found = {name: ratio_interval(counts) for name, counts in own.items()}
    found["f1_over_plain"] = ratio_interval(own["f1"], ratios(plain)["f1"])
    return {name: interval._asdict() for name, interval in found.items()}
