"""Line charts as SVG."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple, Self

from jmt.reports.templating import colour, render
from jmt.reports.text import pixel_width

Point = tuple[float, float]

_FONT_SIZE = 12
_LEGEND_LINE = 18
_LEGEND_KEY = 36
_MARGIN = 14
_PIXELS_PER_X_TICK = 45
_PIXELS_PER_Y_TICK = 32


class Axis(NamedTuple):
    """A range of values laid between two pixels, with ticks at round numbers."""

    low: float
    high: float
    step: float
    start: float
    end: float

    @classmethod
    def fit(cls, values: Sequence[float], start: float, end: float, tick_distance: float) -> Self:
        low, high = min(values, default=0), max(values, default=1)
        if math.isclose(low, high, abs_tol=1e-12):
            margin = abs(low) / 10 or 1
            low, high = low - margin, high + margin
        step = _round_up((high - low) / max(abs(end - start) // tick_distance, 2))
        if all(value == int(value) for value in values):
            step = max(step, 1)
        return cls(low, high, step, start, end)

    def widened(self) -> Self:
        """The same axis, beginning and ending on a tick."""
        low, high = math.floor(self.low / self.step), math.ceil(self.high / self.step)
        return self._replace(low=low * self.step, high=high * self.step)

    def pixel(self, value: float) -> float:
        return self.start + (value - self.low) / (self.high - self.low) * (self.end - self.start)

    def ticks(self) -> list[tuple[float, str]]:
        """Each tick's pixel and label."""
        first, last = round(self.low / self.step, 6), round(self.high / self.step, 6)
        values = [count * self.step for count in range(math.ceil(first), math.floor(last) + 1)]
        decimals = max(0, -math.floor(math.log10(self.step)))
        style = f",.{decimals}f" if max(-self.low, self.high) < 1e7 else ".3g"
        return [(self.pixel(value), format(value, style)) for value in values]


class Line(NamedTuple):
    name: str
    colour: str
    points: list[tuple[Point, Point]]
    """Each point in values and in pixels."""


def line_chart(
    series: Mapping[str, Sequence[Point]],
    x_label: str,
    y_label: str,
    *,
    width: int = 640,
    height: int = 360,
    mark: float | None = None,
) -> str:
    """A standalone SVG with a line for each series. Points that are not finite are left out.

    Args:
        mark: Where on the x axis to draw a dashed line.
    """
    finite = {
        name: [(x, y) for x, y in points if math.isfinite(x) and math.isfinite(y)]
        for name, points in series.items()
    }
    xs = [x for points in finite.values() for x, _ in points]
    ys = [y for points in finite.values() for _, y in points]

    legend = _place_legend(list(series), width)
    top = max((y for _, y in legend), default=0) + _LEGEND_LINE
    y_axis = Axis.fit(ys, height - 42, top, _PIXELS_PER_Y_TICK).widened()
    left = 32 + max(pixel_width(label, _FONT_SIZE) for _, label in y_axis.ticks())
    x_axis = Axis.fit(xs, left + 8, width - _MARGIN - 8, _PIXELS_PER_X_TICK)
    lines = [
        Line(name, colour(index), [((x, y), (x_axis.pixel(x), y_axis.pixel(y))) for x, y in points])
        for index, (name, points) in enumerate(finite.items())
    ]
    return render(
        "chart.svg",
        width=width,
        height=height,
        font_size=_FONT_SIZE,
        x_axis=x_axis,
        y_axis=y_axis,
        x_label=x_label,
        y_label=y_label,
        lines=lines,
        legend=legend,
        mark=mark,
    )


def _place_legend(names: list[str], width: int) -> list[Point]:
    """Where each name's key starts, in as many lines as they take."""
    places: list[Point] = []
    x: float = _MARGIN
    y = _MARGIN
    for name in names:
        length = _LEGEND_KEY + pixel_width(name, _FONT_SIZE)
        if places and x + length > width:
            x, y = _MARGIN, y + _LEGEND_LINE
        places.append((x, y))
        x += length
    return places


def _round_up(step: float) -> float:
    """The next number of the form 1, 2 or 5 times a power of ten."""
    power = 10.0 ** math.floor(math.log10(step))
    return next(factor * power for factor in (1, 2, 5, 10) if factor * power >= step * 0.999)
