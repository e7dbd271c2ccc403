"""The gains of ``jmt study pairs`` as SVG: a row for each main task, a column for each partner."""

import math
from typing import NamedTuple

from jmt.reports.templating import render
from jmt.reports.text import pixel_width, shorten
from jmt.studies.pairs.tables import Figures, Record, row_of_gains, signed, with_margin

_FONT_SIZE = 13
_CELL_WIDTH, _CELL_HEIGHT = 62, 34
_LEAST_WIDTH = 560
_COLOURS = {"helps": "#3b7dd8", "hurts": "#e07b24", "noise": "#eceef1"}


class Cell(NamedTuple):
    text: str
    hint: str
    colour: str
    opacity: str
    is_noise: bool
    is_alone: bool


def heat_map(record: Record) -> str:
    """A standalone SVG. A cell is darker the larger its gain, and grey if that is within noise."""
    pairs = [gain for task in record["tasks"].values() for gain in task["auxiliaries"].values()]
    largest = max(abs(gain["gain"] or 0) for gain in pairs) or 1
    rows = {
        main: [
            _cell(main, partner, gain, largest)
            for partner, gain in row_of_gains(record, main).items()
        ]
        for main in record["tasks"]
    }
    widths = {name: pixel_width(shorten(name), _FONT_SIZE) for name in record["names"]}
    left, slant = 44 + max(widths[name] for name in rows), 0.71 * max(widths.values())
    top, right = 48 + slant, left + len(widths) * _CELL_WIDTH
    bottom = top + len(rows) * _CELL_HEIGHT
    return render(
        "heat_map.svg",
        rows=rows,
        columns=record["names"],
        colours=_COLOURS,
        font_size=_FONT_SIZE,
        cell_width=_CELL_WIDTH,
        cell_height=_CELL_HEIGHT,
        left=left,
        top=top,
        bottom=bottom,
        width=max(right + max(slant - _CELL_WIDTH / 2, 0) + 16, _LEAST_WIDTH),
        height=bottom + 46,
    )


def _cell(main: str, partner: str, gain: Figures, largest: float) -> Cell:
    is_noise, is_alone = gain["verdict"] == "noise", partner == main
    size = 1 if gain["gain"] is None else min(abs(gain["gain"]) / largest, 1)
    opacity = 1 if is_noise else 0.2 + 0.65 * math.sqrt(size)
    company = "alone, twice as long" if is_alone else f"with {partner}"
    hint = f"{main} {company}: F1 {100 * gain['f1']:.1f}, gain {with_margin(gain)} %"
    colour = "none" if is_alone else _COLOURS[gain["verdict"]]
    return Cell(signed(gain["gain"]), hint, colour, f"{opacity:.2f}", is_noise, is_alone)
