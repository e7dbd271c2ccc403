"""The comparison as JSON, a table and two plots."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import fmean

from jmt.files import write_atomically
from jmt.reports.chart import Point, line_chart
from jmt.reports.sheet import Sheet, markdown_text
from jmt.studies.records import describe_machine, write_record
from jmt.studies.runner import Result
from jmt.studies.uncertainty import mean_and_spread
from jmt.studies.unreal.settings import Settings

Runs = Mapping[str, Sequence[Result]]
"""Each agent's results, one for each seed."""

_COLUMNS = {
    "steps_to_target": ("Steps to target", ",.0f"),
    "seconds_to_target": ("CPU s to target", ",.0f"),
    "final_return": ("Final return", ".3f"),
    "cpu_seconds": ("CPU s in all", ",.0f"),
}


def write_report(settings: Settings, runs: Runs, out: Path) -> Sheet:
    write_record(out / "unreal.json", {"settings": settings.model_dump(), "runs": runs})
    means = {name: _mean_curve(own) for name, own in runs.items()}
    seeds = {
        f"{name}, seed {run['seed']}": _mean_curve([run])
        for name, own in runs.items()
        for run in own
    }
    label = f"mean return of the last {settings.window} episodes"
    for file, series in (("returns.svg", means), ("seeds.svg", seeds)):
        write_atomically(out / file, line_chart(series, "environment steps", label))
    sheet = tabulate(settings, runs)
    paragraphs = [
        f"# {markdown_text(sheet.title)}",
        f"UNREAL's auxiliary tasks: {', '.join(settings.auxiliaries) or 'none'}. ± is the standard "
        f"deviation over seeds, and – is a figure that a run did not reach. {describe_machine()}.",
        sheet.as_markdown(),
        "![Mean over the seeds](returns.svg)\n![Each seed](seeds.svg)\n",
    ]
    write_atomically(out / "README.md", "\n\n".join(paragraphs))
    return sheet


def tabulate(settings: Settings, runs: Runs) -> Sheet:
    rows = []
    for name, own in runs.items():
        rows += [[name, str(run["seed"]), *_cells([run])] for run in own]
        rows += [[name, "mean", *_cells(own)]] if len(own) > 1 else []
    if len(runs) == 2:
        plain, aided = ([_summary(own, key) for key in _COLUMNS] for own in runs.values())
        pairs = zip(aided, plain, strict=True)
        ratios = [f"{a[0] / b[0]:.2f}" if a and b and b[0] > 0 else "–" for a, b in pairs]
        rows.append(["UNREAL ÷ A2C", "", *ratios])
    title = f"{settings.environment}: {settings.steps:,} steps, target return {settings.target:g}"
    return Sheet(title, ["Agent", "Seed", *(heading for heading, _ in _COLUMNS.values())], rows)


def _summary(runs: Sequence[Result], key: str) -> tuple[float, float | None] | None:
    """None if any run lacks the figure: a mean of the others would flatter the agent."""
    values = [run[key] for run in runs]
    return None if None in values else mean_and_spread(values)


def _cells(runs: Sequence[Result]) -> list[str]:
    return [
        " ± ".join(format(part, style) for part in _summary(runs, key) or () if part is not None)
        or "–"
        for key, (_, style) in _COLUMNS.items()
    ]


def _mean_curve(runs: Sequence[Result]) -> list[Point]:
    """From where every run has finished an episode."""
    curves = [run["curve"] for run in runs]
    return [(int(mark), fmean(each[mark] for each in curves)) for mark in min(curves, key=len)]
