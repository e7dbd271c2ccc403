"""Jobs run once, side by side, and again only where they were interrupted."""

import json
import subprocess
import sys

import numpy as np
import pytest
from scipy import stats

from jmt.errors import UserError
from jmt.files import locked
from jmt.reports.sheet import Sheet
from jmt.studies.runner import Job, run_jobs
from jmt.studies.uncertainty import Interval, across_seeds, ratio_interval

SCRIPT = """
import json, os, signal, sys, time
from pathlib import Path
from jmt.studies.runner import Job, run_jobs

def meet(folder, name):
    "Ends only when the other job has begun."
    (folder.parent / name).touch()
    while not all((folder.parent / each).exists() for each in "ab"):
        time.sleep(0.01)
    return {"process": os.getpid()}

def die(folder, name):
    os.kill(os.getpid(), signal.SIGKILL)

if __name__ == "__main__":
    jobs = [Job(name, globals()[sys.argv[1]], {"name": name}) for name in "ab"]
    print(json.dumps(run_jobs(jobs, Path(sys.argv[2]), workers=2)))
"""

calls = []


def square(folder, number):
    calls.append(number)
    if number < 0:
        raise UserError("it is negative")
    return {"square": number**2}


def squares(numbers, out):
    calls.clear()
    jobs = [Job(f"job {at}", square, {"number": number}) for at, number in enumerate(numbers)]
    return [result["square"] for result in run_jobs(jobs, out, workers=1)]


def in_two_processes(function, folder):
    (folder / "study.py").write_text(SCRIPT)
    command = [sys.executable, folder / "study.py", function, folder]
    return subprocess.run(command, capture_output=True, text=True, timeout=300)


def test_equal_jobs_run_once_whatever_their_names(tmp_path):
    assert (squares([2, 3, 2], tmp_path), calls) == ([4, 9, 4], [2, 3])


def test_a_study_carries_on_after_a_failure(tmp_path):
    with pytest.raises(UserError, match="job 1: it is negative"):
        squares([2, -1, 3], tmp_path)
    assert (squares([2, 3], tmp_path), calls) == ([4, 9], [3])


def test_a_folder_serves_one_study_at_a_time(tmp_path):
    (tmp_path / "runs").mkdir()
    with locked(tmp_path / "runs", ""), pytest.raises(UserError, match="another study"):
        squares([2], tmp_path)


def test_jobs_run_side_by_side(tmp_path):
    results = json.loads(in_two_processes("meet", tmp_path).stdout)
    assert len({result["process"] for result in results}) == 2


def test_a_killed_job_is_reported(tmp_path):
    assert "a run was killed" in in_two_processes("die", tmp_path).stderr


def test_the_interval_is_that_of_scipy():
    generator = np.random.default_rng(1)
    words = generator.integers(1, 30, 400)
    first, second = (generator.binomial(words, chance) for chance in (0.9, 0.88))
    found = ratio_interval(*(np.stack([own, words], -1)[None] for own in (first, second)))
    wanted = stats.bootstrap(
        (first, second, words),
        lambda first, second, words, axis: (first - second).sum(axis) / words.sum(axis),
        paired=True,
        method="percentile",
        rng=0,
    ).confidence_interval
    assert found.value == pytest.approx((first - second).sum() / words.sum())
    assert found[1:] == pytest.approx(tuple(wanted), abs=0.001)


def test_the_interval_across_seeds_is_students():
    first, second = [1.0, 2.0, 4.0], [0.5, 1.5]
    wanted = stats.ttest_ind(first, second).confidence_interval()
    value = np.mean(first) - np.mean(second)
    found = across_seeds(Interval(value, value, value), [first, second])
    assert found[1:] == pytest.approx(tuple(wanted), abs=0.01)


def test_cells_stay_text():
    sheet = Sheet("50% & more", ["a|b"], [["<i>\\input{x}_"]])
    assert sheet.as_markdown() == "| a\\|b |\n| --- |\n| \\<i\\>\\\\input{x}\\_ |"
    assert r"\caption*{50\% \& more}" in sheet.as_latex()
    assert r"\textless{}i\textgreater{}\textbackslash{}input\{x\}\_ \\" in sheet.as_latex()
