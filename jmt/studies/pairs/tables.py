"""The tables of ``jmt study pairs``, from its record."""

from collections.abc import Mapping
from typing import Any

from jmt.reports.sheet import Sheet

Record = dict[str, Any]
"""The study's figures, as in its JSON file."""
Figures = Mapping[str, Any]

_TALLY = ["Pairs", "Gain above 0", "Helps", "Hurts", "Mean gain (%)"]
_VERDICTS = {"helps": "helps", "noise": "within noise", "hurts": "hurts"}


def signed(number: float | None, decimals: int = 1) -> str:
    return "n/a" if number is None else f"{number:+.{decimals}f}".replace("-", "−")


def with_margin(gain: Figures) -> str:
    return signed(gain["gain"]) + ("" if gain["margin"] is None else f" ± {gain['margin']:.1f}")


def main_sheets(record: Record) -> list[Sheet]:
    """Those that answer the question, without the detail."""
    if record["main"]:
        return [ranking_sheet(record)]
    scores = [classifier_sheet(record)] if record["classifier"] else []
    return [partners_sheet(record), auxiliaries_sheet(record), levelling_sheet(record), *scores]


def ranking_sheet(record: Record) -> Sheet:
    task = record["tasks"][record["main"]]
    gains = {name: task["auxiliaries"][name] for name in record["advice"]["ranking"]}
    gains["(none, twice as long)"] = task["twice_as_long"]
    rows = [
        [name, f"{100 * gain['f1']:.1f}", with_margin(gain), _VERDICTS[gain["verdict"]]]
        for name, gain in gains.items()
    ]
    rows.append(["(none)", f"{100 * task['f1']:.1f}", "", ""])
    header = ["Auxiliary", "Dev F1", "Gain (%)", "Verdict"]
    return Sheet(f"Auxiliaries for {record['main']}", header, rows)


def partners_sheet(record: Record) -> Sheet:
    rows = []
    for name, task in record["tasks"].items():
        gains = sorted(task["auxiliaries"].items(), key=lambda own: -abs(own[1]["difference"]))
        helps, hurts = (
            ", ".join(partner for partner, gain in gains if gain["verdict"] == verdict) or "none"
            for verdict in ("helps", "hurts")
        )
        alone = f"{100 * task['f1']:.1f} ({task['scored_on']})"
        rows.append([name, alone, helps, hurts])
    header = ["Main task", "F1 alone", "Helped by", "Hurt by"]
    return Sheet("Partners that matter beyond noise, the strongest first", header, rows)


def auxiliaries_sheet(record: Record) -> Sheet:
    tallies = record["findings"]["by_auxiliary"]
    order = sorted(
        tallies, key=lambda name: (-tallies[name]["helps"], -tallies[name]["above_zero"])
    )
    rows = [[name, *_tally_cells(tallies[name])] for name in order]
    rows.append(["(all)", *_tally_cells(record["findings"]["all"])])
    return Sheet("How often each auxiliary helps", ["Auxiliary", *_TALLY], rows)


def levelling_sheet(record: Record) -> Sheet:
    when = {True: "early", False: "late"}
    rows = [
        [when[tally["main_is_early"]], when[tally["auxiliary_is_early"]], *_tally_cells(tally)]
        for tally in record["findings"]["by_levelling"]
        if tally["pairs"]
    ]
    return Sheet("Gains by when the loss levels off", ["Main task", "Auxiliary", *_TALLY], rows)


def classifier_sheet(record: Record) -> Sheet:
    designs = [record["classifier"][design] for design in ("leave_one_task_out", "shuffled")]
    rows = [
        [name, *(_score(own[name], metric) for own in designs for metric in ("accuracy", "f1"))]
        for name in designs[0]
    ]
    header = ["Predictor", "Task left out: accuracy", "F1", "Shuffled: accuracy", "F1"]
    return Sheet("Predicting which pairs gain", header, rows)


def coefficients_sheet(record: Record) -> Sheet:
    weights = record["classifier"]["coefficients"]
    features = next(iter(record["tasks"].values()))["features"]
    roles = ("main", "auxiliary", "ratio")
    rows = [[name, *(signed(weights[f"{role} {name}"], 2) for role in roles)] for name in features]
    return Sheet("Coefficients", ["Feature", "Main task", "Auxiliary", "Main ÷ auxiliary"], rows)


def features_sheet(record: Record) -> Sheet:
    columns = [task["features"] for task in record["tasks"].values()]
    rows = [[name, *(_number(own[name]) for own in columns)] for name in columns[0]]
    return Sheet("Features", ["Feature", *record["tasks"]], rows)


def gains_sheet(record: Record) -> Sheet:
    rows = [
        [name, *map(with_margin, row_of_gains(record, name).values())] for name in record["tasks"]
    ]
    return Sheet("Every gain (%), with its margin of noise", ["Main task", *record["names"]], rows)


def row_of_gains(record: Record, main: str) -> dict[str, Figures]:
    """In its own column, a task has its gain from training alone for twice as long."""
    task = record["tasks"][main]
    return {name: task["auxiliaries"].get(name, task["twice_as_long"]) for name in record["names"]}


def _tally_cells(tally: Figures) -> list[str]:
    counts = (tally[key] for key in ("pairs", "above_zero", "helps", "hurts"))
    return [*map(str, counts), signed(tally["mean_gain"])]


def _score(scores: Figures, metric: str) -> str:
    spread = scores.get(f"{metric}_spread")
    return f"{scores[metric]:.2f}" + ("" if spread is None else f" ± {spread:.2f}")


def _number(value: float) -> str:
    return (f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}").replace("-", "−")
