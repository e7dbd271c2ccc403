"""Runs a study's jobs side by side, and keeps each result so that no job is done twice."""

import hashlib
import json
import logging
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from contextlib import closing, contextmanager, redirect_stderr
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from jmt.errors import UserError
from jmt.files import locked, reading, write_atomically
from jmt.inference.loading import usable_cores
from jmt.reports.text import duration

logger = logging.getLogger(__name__)

_MOST_DEFAULT_WORKERS = 4
"""Each may take 2 GB."""

Result = dict[str, Any]
"""What a job returns, as JSON values, with the ``cpu_seconds`` that it took."""


@dataclass(frozen=True)
class Job:
    """The call ``function(folder, **arguments)``, which may keep files in that folder.

    Attributes:
        name: For people. What tells jobs apart is their function and arguments.
        function: At the top level of a module, so that another process can find it.
        arguments: JSON values that settle the result, with a checksum of any data that it reads.
        cost: How long it takes, in any unit that a study's jobs share.
    """

    name: str
    function: Callable[..., Result]
    arguments: Mapping[str, Any]
    cost: float = 1

    @property
    def key(self) -> str:
        call = json.dumps([self.function.__name__, self.arguments])
        return hashlib.sha256(call.encode()).hexdigest()[:16]

    def folder(self, out: Path) -> Path:
        return out / "runs" / self.key

    def result_file(self, out: Path) -> Path:
        return self.folder(out).with_suffix(".json")


def run_jobs(jobs: Sequence[Job], out: Path, workers: int | None = None) -> list[Result]:
    """Each job's result. Those that are not yet under ``out`` are computed, in the given order.

    Args:
        workers: How many jobs run at once: by default, one for each core, up to four.
    """
    (out / "runs").mkdir(parents=True, exist_ok=True)
    with locked(out / "runs", "another study is running there"):
        waiting = unfinished(jobs, out)
        total = len({job.key for job in jobs})
        done, spent, start = total - len(waiting), 0.0, time.monotonic()
        kept = f"They are kept in {out / 'runs'}, so the same command resumes"
        logger.info("Runs done: %d of %d. %s.", done, total, kept)
        with closing(_complete(waiting, out, worker_count(workers, len(waiting)))) as finished:
            for job in finished:
                done, spent = done + 1, spent + job.cost
                share_left = sum(each.cost for each in waiting) / spent - 1
                left = duration((time.monotonic() - start) * share_left)
                logger.info("%d of %d: %s. About %s left.", done, total, job.name, left)
    return [_read_result(job, out) for job in jobs]


def unfinished(jobs: Sequence[Job], out: Path) -> list[Job]:
    """The jobs without a result, each once."""
    distinct: dict[str, Job] = {}
    for job in jobs:
        distinct.setdefault(job.key, job)
    return [job for job in distinct.values() if not job.result_file(out).exists()]


def worker_count(workers: int | None, jobs: int) -> int:
    return max(min(workers or min(usable_cores(), _MOST_DEFAULT_WORKERS), jobs), 1)


def _complete(jobs: Sequence[Job], out: Path, workers: int) -> Generator[Job, None, None]:
    """Yield each job when it is done."""
    if workers == 1:
        for job in jobs:
            _run(job, out)
            yield job
        return
    context, threads = multiprocessing.get_context("spawn"), max(usable_cores() // workers, 1)
    others = set(context.active_children())
    with ProcessPoolExecutor(workers, context, _start_worker, (threads,)) as pool:
        try:
            futures = {pool.submit(_run, job, out): job for job in jobs}
            for future in as_completed(futures):
                future.result()
                yield futures[future]
        except BrokenProcessPool:
            cause = "a run was killed, perhaps for lack of memory"
            raise UserError(f"{cause}; repeat the command to carry on, with fewer --jobs") from None
        finally:
            for process in set(context.active_children()) - others:
                process.terminate()


def _run(job: Job, out: Path) -> None:
    file, start = job.result_file(out), time.process_time()
    try:
        with _quiet(file.with_suffix(".log")):
            result = job.function(job.folder(out), **job.arguments)
    except UserError as error:
        raise UserError(f"{job.name}: {error}") from None
    result = {"cpu_seconds": round(time.process_time() - start, 1), **result}
    write_atomically(file, json.dumps({"name": job.name, "result": result}))


def _read_result(job: Job, out: Path) -> Result:
    with reading(job.result_file(out)) as path:
        return json.loads(path.read_bytes())["result"]


def _start_worker(threads: int) -> None:
    """A worker leaves Ctrl-C to the study, and ends with it however that ends."""

    def follow_parent() -> None:
        multiprocessing.parent_process().join()  # type: ignore[union-attr]
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=follow_parent, daemon=True).start()
    import torch

    torch.set_num_threads(threads)


@contextmanager
def _quiet(log: Path) -> Iterator[None]:
    """Send a job's progress to a file, as that of many would bury the study's own."""
    root = logging.getLogger("jmt")
    level = root.level
    root.setLevel(logging.WARNING)
    try:
        with log.open("a", encoding="utf-8") as file, redirect_stderr(file):
            yield
    finally:
        root.setLevel(level)
