"""The tables' JSON, set out for people."""

from collections.abc import Mapping, Sequence
from typing import Any

from jmt.reports.sheet import Sheet, markdown_text

Record = Mapping[str, Any]

_LEGEND = (
    "Ours is the mean over the seeds, with their standard deviation if there are several. A "
    "difference is from the table's first model, with a paired bootstrap's 95% interval over the "
    "examples. The interval of a claim also covers the variance between seeds, where a side has "
    "several. UAS and LAS leave out punctuation."
)


def sheets_of(records: Sequence[Record]) -> list[Sheet]:
    """Each table, and then the verdicts on all their claims."""
    claims = [
        [
            str(record["table"]),
            claim["claim"],
            claim["measure"],
            _interval(claim["measure"], claim["difference"]),
            claim["verdict"],
        ]
        for record in records
        for claim in record["claims"]
    ]
    header = ["Table", "Claim", "Measure", "Difference", "Here it"]
    return [*map(_sheet, records), *[Sheet("The paper's claims", header, claims)] * bool(claims)]


def as_markdown(records: Sequence[Record]) -> str:
    sources = dict.fromkeys(
        f"`{record['command']}`: {record['config']}, {record['epochs']} epoch(s), "
        f"on {record['hardware']}. Data: {markdown_text(record['data'])}."
        for record in records
    )
    tables = [f"## {sheet.title}\n\n{sheet.as_markdown()}" for sheet in sheets_of(records)]
    return (
        "\n\n".join(["# The tables of Hashimoto et al. (2017)", *sources, _LEGEND, *tables]) + "\n"
    )


def as_latex(records: Sequence[Record]) -> str:
    tables = [sheet.as_latex() for sheet in sheets_of(records)]
    return "\n\n".join(["% Needs the package booktabs.", *tables]) + "\n"


def _sheet(record: Record) -> Sheet:
    title = f"Table {record['table']}. {record['title']}"
    if "split" not in record:
        rows = [
            [row["model"], row["space"], ", ".join(row["paper"]), ", ".join(row["ours"])]
            for row in record["rows"]
        ]
        return Sheet(title, ["Model", "Space", "Paper", "Ours"], rows)
    header = ["Measure", "Model", "Paper", "Ours", "Difference"]
    return Sheet(f"{title} ({record['split']})", header, [*map(_score_row, record["rows"])])


def _score_row(row: Record) -> list[str]:
    measure = row["measure"]
    paper, *ours = (_number(measure, row.get(key)) for key in ("paper", "ours", "spread"))
    difference = _interval(measure, row["difference"]) if row.get("difference") else ""
    return [measure, row["model"], paper, " ± ".join(filter(None, ours)), difference]


def _interval(measure: str, interval: Mapping[str, float]) -> str:
    value, low, high = (_number(measure, end, sign="+") for end in interval.values())
    return f"{value} ({low}, {high})"


def _number(measure: str, value: float | None, sign: str = "") -> str:
    return "" if value is None else f"{value:{sign}.{3 if measure == 'MSE' else 2}f}"
