"""The tables' JSON, set out for people."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from jmt.reports.sheet import Sheet, markdown_text
from jmt.reports.text import printable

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
            claim["verdict"] + ("" if claim["covers_seeds"] else " (one seed)"),
        ]
        for record in records
        for claim in record["claims"]
    ]
    header = ["Table", "Claim", "Measure", "Difference", "Here it"]
    return [*map(_sheet, records), *[Sheet("The paper's claims", header, claims)] * bool(claims)]


def as_markdown(records: Sequence[Record]) -> str:
    tables = [f"## {sheet.title}\n\n{sheet.as_markdown()}" for sheet in sheets_of(records)]
    preface = map(markdown_text, [*_settings(records), _LEGEND])
    return "\n\n".join(["# The tables of Hashimoto et al. (2017)", *preface, *tables]) + "\n"


def as_latex(records: Sequence[Record]) -> str:
    preface = ["Needs the packages booktabs and longtable.", *_settings(records), _LEGEND]
    tables = [sheet.as_latex() for sheet in sheets_of(records)]
    return "\n\n".join(["\n".join(f"% {printable(line)}" for line in preface), *tables]) + "\n"


def _settings(records: Sequence[Record]) -> list[str]:
    """How the tables were made: one paragraph, unless they are from different commands."""
    numbers = defaultdict(list)
    for record in records:
        data, starts = (
            ", ".join(f"{name}: {source}" for name, source in record[key].items()) or "none"
            for key in ("data", "pretrained")
        )
        comparable = ", ".join(record["comparable"]) or "none"
        setting = (
            f"{record['command']}, with the config {record['config']} for {record['epochs']} "
            f"epoch(s), on {record['hardware']}. Data: {data}. Pretrained vectors: {starts}. "
            f"Tasks that have the paper's test data, and so compare directly: {comparable}. "
            f"{record['note'] or ''}"
        )
        numbers[setting.strip()].append(str(record["table"]))
    return [f"Table(s) {', '.join(own)}: {setting}" for setting, own in numbers.items()]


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
