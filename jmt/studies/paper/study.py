"""Train what some tables need, and write them."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from jmt.config.schema import Config
from jmt.features.runs import read_summary, record_of
from jmt.files import reading, write_atomically
from jmt.reports.card import data_name, short_name
from jmt.reports.sheet import Sheet
from jmt.studies.paper.design import NeighbourTable, design
from jmt.studies.paper.figures import Figures
from jmt.studies.paper.neighbours import find_neighbours
from jmt.studies.paper.runs import Runs
from jmt.studies.paper.sheets import as_latex, as_markdown, sheets_of
from jmt.studies.records import write_record
from jmt.studies.runner import Job, run_jobs

_PAPERS_CORPORA = ("conll2000", "sick")

Jobs = Mapping[tuple[str, str], list[Job]]
"""For a model and a task, the run of each seed."""


def make_tables(runs: Runs, numbers: Sequence[int], out: Path, workers: int | None) -> list[Sheet]:
    """Write ``table-NN.json`` for these, and Markdown and LaTeX for all that ``out`` then has."""
    jobs = {number: _jobs(runs, number) for number in numbers}
    queue = sorted(_every_job(*jobs.values()), key=lambda job: -job.cost)
    done = dict(zip((job.key for job in queue), run_jobs(queue, out, workers), strict=True))
    setting = _describe(runs.base)

    for number, own in jobs.items():
        table = design().tables[number]
        body: dict[str, Any]
        if isinstance(table, NeighbourTable):
            body = {"rows": _neighbour_rows(table, own, out), "claims": []}
        else:
            figures = Figures(table, {need: [done[job.key] for job in own[need]] for need in own})
            claims = figures.verdicts(setting["comparable"])
            body = {"split": table.split, "rows": figures.rows(), "claims": claims}
        body["runs"] = {job.name: _cost(job.folder(out)) for job in _every_job(own)}
        heading = {"table": number, "title": table.title, **setting}
        write_record(out / f"table-{number:02}.json", heading | body)

    records = [*map(_read, sorted(out.glob("table-[0-9][0-9].json")))]
    write_atomically(out / "tables.md", as_markdown(records))
    write_atomically(out / "tables.tex", as_latex(records))
    return sheets_of([record for record in records if record["table"] in numbers])


def _jobs(runs: Runs, number: int) -> Jobs:
    """Two models that are the same for a task, as Table 11 has, get the same seeds."""
    jobs = {need: runs.jobs(*need) for need in design().needs(number)}
    if isinstance(design().tables[number], NeighbourTable):
        return {need: own[:1] for need, own in jobs.items()}
    fullest = {own[0].key: own for own in sorted(jobs.values(), key=len)}
    return {need: fullest[own[0].key] for need, own in jobs.items()}


def _every_job(*tables: Jobs) -> list[Job]:
    return [job for jobs in tables for seeds in jobs.values() for job in seeds]


def _cost(folder: Path) -> dict[str, Any]:
    summary = read_summary(folder)
    return {key: summary[key] for key in ("hardware", "cpu_seconds")}


def _neighbour_rows(table: NeighbourTable, jobs: Jobs, out: Path) -> list[dict[str, Any]]:
    return [
        {"model": model, "space": space, "paper": published[space], "ours": words}
        for model, published in table.published.items()
        for space, words in find_neighbours(jobs[model, "pos"][0].folder(out), table.word).items()
    ]


def _describe(base: Config) -> dict[str, Any]:
    """``comparable`` has the tasks whose data is the paper's."""
    record = record_of(base)
    tasks = record["tasks"]
    starts = {
        name: own.get("source") or own.get("file") for name, own in record["embeddings"].items()
    }
    return {
        "config": base.name,
        "epochs": base.training.epochs,
        "note": base.note,
        "data": {name: data_name(task) for name, task in tasks.items()},
        "pretrained": {name: short_name(start) for name, start in starts.items() if start},
        "comparable": [
            name
            for name, task in tasks.items()
            if not task["test"] and (task["sections"] or task["corpus"] in _PAPERS_CORPORA)
        ],
    }


def _read(path: Path) -> dict[str, Any]:
    with reading(path):
        return json.loads(path.read_bytes())
