"""The pages of ``jmt study pairs``, from its record."""

from jmt.reports.chart import line_chart
from jmt.reports.sheet import Sheet, markdown_text
from jmt.reports.templating import render
from jmt.studies.pairs import tables
from jmt.studies.pairs.heat_map import heat_map
from jmt.studies.pairs.tables import Record

_LARGEST_COEFFICIENTS = 10


def conclusion(record: Record) -> str:
    """The outcome in a few sentences."""
    if record["main"]:
        sentences = _advice(record)
    else:
        findings, counts = record["findings"], record["findings"]["all"]
        sentences = [
            f"Beyond noise, the main task gains in {counts['helps']} of {counts['pairs']} pairs "
            f"and loses in {counts['hurts']}. In {findings['above_twice_as_long']}, it scores "
            "higher than it does alone with as many steps as the pair."
        ]
        if not record["classifier"]:
            sentences.append(
                "No classifier is fitted: it needs three tasks, and both gains and losses."
            )
    if record["seeds"] == 1:
        sentences.append("With one seed, the noise that comes from seeds is not counted.")
    return " ".join(sentences)


def pairs_page(record: Record, hardware: str) -> str:
    """A self-contained page."""
    weights = record["classifier"]["coefficients"] if record.get("classifier") else {}
    return render(
        "pairs.html",
        record=record,
        tables=tables,
        budget=_budget(record, hardware),
        conclusion=conclusion(record),
        heat_map=heat_map(record),
        charts={name: _chart(record, name) for name in record["tasks"]},
        largest=list(weights.items())[:_LARGEST_COEFFICIENTS],
        reach=max(map(abs, weights.values()), default=0) or 1,
    )


def pairs_markdown(record: Record, hardware: str, picture: str) -> str:
    """The page's tables, below the heat map in the file ``picture``."""
    sheets: list[Sheet] = tables.main_sheets(record)
    sheets += [tables.coefficients_sheet(record)] if record.get("classifier") else []
    sheets += [] if record["main"] else [tables.gains_sheet(record)]
    remarks = [_budget(record, hardware), record["note"], conclusion(record)]
    parts = [
        f"# Task pairs: {markdown_text(record['config'])}",
        *map(markdown_text, filter(None, remarks)),
        f"![The gain of each main task from each auxiliary]({picture})",
    ]
    for sheet in [*sheets, tables.features_sheet(record)]:
        parts += [f"## {markdown_text(sheet.title)}", sheet.as_markdown()]
    return "\n\n".join(parts) + "\n"


def _advice(record: Record) -> list[str]:
    main, best = record["main"], record["advice"]["best"]
    task = record["tasks"][main]
    if best is None:
        sentences = [f"No auxiliary helps {main} beyond noise: train it alone."]
        if any(gain["difference"] > 0 for gain in task["auxiliaries"].values()):
            sentences.append("A small gain may still show with more --seeds.")
    else:
        gain = tables.with_margin(task["auxiliaries"][best])
        sentences = [f"The best auxiliary for {main} is {best}, with a gain of {gain} %."]
    longer, rival = task["twice_as_long"], task["auxiliaries"].get(best, task)
    if longer["verdict"] == "helps" and longer["f1"] > rival["f1"]:
        sentences.append(
            f"Training alone for twice as long gains {tables.with_margin(longer)} %, so these "
            "runs are too short to settle it: try more --steps."
        )
    return sentences


def _budget(record: Record, hardware: str) -> str:
    seeds = f"{record['seeds']} seed{'s' * (record['seeds'] > 1)}"
    return (
        f"{record['runs']} runs: {seeds}, {record['steps']:,} steps for each task of a run. "
        f"{record['cpu_seconds'] / 60:.1f} CPU minutes on {hardware}."
    )


def _chart(record: Record, name: str) -> str:
    series = {
        label: [(record["steps"] * (at + 0.5) / len(curve), loss) for at, loss in enumerate(curve)]
        for label, curve in record["tasks"][name]["curves"].items()
    }
    return line_chart(series, f"steps of {name}", "training loss", width=440, height=220)
