"""The comparison as JSON, a table and two plots."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import fmean

from jmt.files import write_atomically
from jmt.reports.chart import Point, line_chart
from jmt.reports.sheet import Sheet, markdown_text
from jmt.studies.records import check_is_own, describe_machine, write_record
from jmt.studies.runner import Result
from jmt.studies.uncertainty import Interval, across_seeds, mean_and_spread
from jmt.studies.unreal.settings import Settings

Runs = Mapping[str, Sequence[Result]]
"""Each agent's results, one for each seed."""

_RECORD, _PAGE = "unreal.json", "README.md"
_COLUMNS = {
    "steps_to_target": ("Steps to target", ",.0f"),
    "seconds_to_target": ("CPU s to target", ",.0f"),
    "final_return": ("Final return", ".3f"),
    "cpu_seconds": ("CPU s in all", ",.0f"),
}


def check_folder(out: Path) -> None:
    check_is_own(out / _PAGE, out / _RECORD)


def write_report(settings: Settings, runs: Runs, out: Path) -> Sheet:
    write_record(out / _RECORD, {"settings": settings.model_dump(), "runs": runs})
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
        "deviation over seeds, the interval is Student's, and – is a figure that a run did not "
        f"reach. Hardware: {describe_machine()}.",
        sheet.as_markdown(),
        "![Mean over the seeds](returns.svg)\n![Each seed](seeds.svg)\n",
    ]
    write_atomically(out / _PAGE, "\n\n".join(paragraphs))
    return sheet


def tabulate(settings: Settings, runs: Runs) -> Sheet:
    rows = []
    for name, own in runs.items():
        groups = {str(run["seed"]): [run] for run in own} | ({"mean": list(own)} if own[1:] else {})
        rows += [[name, seed, *(_cell(groups[seed], key) for key in _COLUMNS)] for seed in groups]
    if len(runs) == 2:
        ratios, differences = zip(*(_contrast(runs, key) for key in _COLUMNS), strict=True)
        rows += [["UNREAL ÷ A2C", "", *ratios], ["UNREAL − A2C", "95%", *differences]]
    title = f"{settings.environment}: {settings.steps:,} steps, target return {settings.target:g}"
    return Sheet(title, ["Agent", "Seed", *(heading for heading, _ in _COLUMNS.values())], rows)


def _cell(runs: Sequence[Result], key: str) -> str:
    """Nothing if any run lacks the figure: a mean of the others would flatter the agent."""
    values, style = [run[key] for run in runs], _COLUMNS[key][1]
    if None in values:
        return "–"
    return " ± ".join(format(part, style) for part in mean_and_spread(values) if part is not None)


def _contrast(runs: Runs, key: str) -> tuple[str, str]:
    """The ratio of the two agents' means, and the interval of their difference."""
    plain, aided = sides = [[run[key] for run in own] for own in runs.values()]
    if None in plain + aided:
        return "–", "–"
    gap, style = fmean(aided) - fmean(plain), _COLUMNS[key][1]
    _, low, high = across_seeds(Interval(gap, gap, gap), sides)
    ratio = f"{fmean(aided) / fmean(plain):.2f}" if fmean(plain) > 0 else "–"
    return ratio, f"{low:{style}} to {high:{style}}" if len(plain) > 1 else "–"


def _mean_curve(runs: Sequence[Result]) -> list[Point]:
    """From where every run has finished an episode."""
    curves = [run["curve"] for run in runs]
    return [(int(mark), fmean(each[mark] for each in curves)) for mark in min(curves, key=len)]
