"""Train what some tables need, and write them."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from jmt.config.schema import Config
from jmt.features.folder import reading
from jmt.files import write_atomically
from jmt.reports.sheet import Sheet
from jmt.studies.paper.design import NeighbourTable, design
from jmt.studies.paper.figures import Figures
from jmt.studies.paper.neighbours import find_neighbours
from jmt.studies.paper.runs import Runs
from jmt.studies.paper.sheets import as_latex, as_markdown, sheets_of
from jmt.studies.records import write_record
from jmt.studies.runner import Job, run_jobs


def make_tables(runs: Runs, numbers: Sequence[int], out: Path, workers: int | None) -> list[Sheet]:
    """Write ``table-NN.json`` for these, and Markdown and LaTeX for all that ``out`` then has."""
    needs = dict.fromkeys(need for number in numbers for need in design().needs(number))
    jobs = {need: runs.jobs(*need) for need in needs}
    queue = sorted((job for own in jobs.values() for job in own), key=lambda job: -job.cost)
    done = dict(zip((job.key for job in queue), run_jobs(queue, out, workers), strict=True))
    results = {need: [done[job.key] for job in own] for need, own in jobs.items()}

    for number in numbers:
        table = design().tables[number]
        if isinstance(table, NeighbourTable):
            body = {"rows": _neighbour_rows(table, jobs, out), "claims": []}
        else:
            figures = Figures(table, results)
            body = {"split": table.split, "rows": figures.rows(), "claims": figures.verdicts()}
        used = (job for need in design().needs(number) for job in jobs[need])
        seconds = {job.name: done[job.key]["cpu_seconds"] for job in used}
        heading = {"table": number, "title": table.title, **_describe(runs.base)}
        write_record(out / f"table-{number:02}.json", heading | body | {"cpu_seconds": seconds})

    records = [*map(_read, sorted(out.glob("table-[0-9][0-9].json")))]
    write_atomically(out / "tables.md", as_markdown(records))
    write_atomically(out / "tables.tex", as_latex(records))
    return sheets_of([record for record in records if record["table"] in numbers])


def _neighbour_rows(
    table: NeighbourTable, jobs: Mapping[tuple[str, str], list[Job]], out: Path
) -> list[dict[str, Any]]:
    return [
        {"model": model, "space": space, "paper": published[space], "ours": words}
        for model, published in table.published.items()
        for space, words in find_neighbours(jobs[model, "pos"][0].folder(out), table.word).items()
    ]


def _describe(base: Config) -> dict[str, Any]:
    sources = (
        f"{name} on {Path(task.get('train') or task.get('folder') or task['corpus']).name}"
        for name, task in base.tasks.items()
    )
    return {"config": base.name, "epochs": base.training.epochs, "data": ", ".join(sources)}


def _read(path: Path) -> dict[str, Any]:
    with reading(path):
        return json.loads(path.read_bytes())
