"""A model's graph as SVG, drawn like a circuit and read from the bottom up.

Embeddings and layers stand in one column, and each task to the right of its layer. A connection
between neighbours is a straight arrow. Every other one is a wire with an upright lane of its own,
left of the column for states and right of it for label embeddings, so no line runs through a box.
"""

import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal, NamedTuple

from jmt.reports.templating import colour, render
from jmt.reports.text import pixel_width, shorten

_BOX_WIDTH = 290
_BOX_HEIGHT = 66
_ROW_GAP = 22
_LANE_GAP = 18
_GUTTER = 22
_PORT_GAP = 10
_TASK_ARROW_DEPTH = 24
_PADDING = 8
_EMBEDDINGS_PER_LINE = 3
_STATE_COLOUR = "#6e7781"


class Node(NamedTuple):
    """One part of a model. A task may have the name of a layer.

    Attributes:
        inputs: The embeddings and layers that it reads.
        labels: The tasks whose label embeddings it reads.
    """

    name: str
    kind: Literal["embedding", "layer", "task"]
    description: str
    inputs: list[str]
    labels: list[str]
    parameters: int


@dataclass(eq=False)
class Box:
    node: Node
    colour: str = _STATE_COLOUR
    x: float = 0
    y: float = 0
    width: float = _BOX_WIDTH
    height: float = _BOX_HEIGHT

    @property
    def title(self) -> str:
        return shorten(self.node.name, _characters(self.node.name, 15, self.width - 130))

    @property
    def lines(self) -> list[str]:
        text = self.node.description
        characters = _characters(text, 12, self.width - 24)
        return textwrap.wrap(text, characters, max_lines=2, placeholder=" …")


class Wire(NamedTuple):
    """A source's output on its way to all its distant readers."""

    source: Box
    readers: list[Box]


@dataclass(eq=False)
class Row:
    """A box of the column, with the tasks that read it or with the embeddings that it frames."""

    box: Box
    tasks: list[Box] = field(default_factory=list)
    embeddings: list[Box] = field(default_factory=list)

    def ports(self, wires: list[Wire]) -> int:
        """How often the wires enter this row."""
        return sum(box in wire.readers for wire in wires for box in (self.box, *self.tasks))


class Arrow(NamedTuple):
    colour: str
    points: list[tuple[float, float]]


def model_diagram(nodes: Sequence[Node]) -> str:
    """Draw nodes that are given in dependency order."""
    rows = _arrange(nodes)
    below = {upper.box: lower.box for lower, upper in pairwise(rows)}
    states, labels, steps = _connect(rows, below)

    left = _GUTTER + _LANE_GAP * len(states)
    task_left = left + _BOX_WIDTH + 2 * _GUTTER + _LANE_GAP * len(labels)
    most_ports = max((row.ports(wires) for row in rows for wires in (states, labels)), default=0)
    band = max(_BOX_HEIGHT, _TASK_ARROW_DEPTH + _PORT_GAP * (most_ports + 1))
    height = _place(rows, left, task_left, band)

    arrows = [
        *(_step_arrow(below[box], box) for box in steps),
        *(_task_arrow(row.box, task) for row in rows for task in row.tasks),
        *_route(states, left - _GUTTER, -_LANE_GAP),
        *_route(labels, left + _BOX_WIDTH + _GUTTER + _LANE_GAP / 2, _LANE_GAP),
    ]
    width = task_left + _BOX_WIDTH + 2
    return render("diagram.svg", width=width, height=height, rows=rows, arrows=arrows)


def _arrange(nodes: Sequence[Node]) -> list[Row]:
    """The rows from the bottom up. Embeddings that have the same readers share one."""
    frames: dict[tuple[bool, ...], Row] = {}
    layers: dict[str, Row] = {}
    rows = []
    task_count = 0
    for node in nodes:
        box = Box(node)
        if node.kind == "embedding":
            readers = tuple(node.name in other.inputs for other in nodes)
            frames.setdefault(readers, Row(Box(node))).embeddings.append(box)
        elif node.kind == "layer":
            layers[node.name] = Row(box)
            rows.append(layers[node.name])
        else:
            box.colour = colour(task_count)
            task_count += 1
            if len(node.inputs) == 1 and node.inputs[0] in layers:
                layers[node.inputs[0]].tasks.append(box)
            else:
                rows.append(Row(box))
    return [*frames.values(), *rows]


def _connect(rows: list[Row], below: dict[Box, Box]) -> tuple[list[Wire], list[Wire], list[Box]]:
    """The wires of states, the wires of labels, and the boxes that read the one just below."""
    column = [row.box for row in rows]
    boxes = [box for row in rows for box in (row.box, *row.tasks)]
    states, labels, steps = [], [], []
    for source in boxes:
        name = source.node.name
        if source.node.kind == "task":
            labels.append(Wire(source, [box for box in boxes if name in box.node.labels]))
        else:
            readers = [box for box in column if name in box.node.inputs]
            steps += [box for box in readers if below.get(box) is source]
            states.append(Wire(source, [box for box in readers if below.get(box) is not source]))
    return _in_use(states), _in_use(labels), steps


def _in_use(wires: list[Wire]) -> list[Wire]:
    return [wire for wire in wires if wire.readers]


def _place(rows: list[Row], left: float, task_left: float, band: float) -> float:
    """Give every box its place and size, and return the height of them all."""
    y: float = 2
    for row in reversed(rows):
        box = row.box
        box.x, box.y = left, y
        box.height = max(len(row.tasks), 1) * (band + _ROW_GAP) - _ROW_GAP
        for index, task in enumerate(reversed(row.tasks)):
            task.x, task.y, task.height = task_left, y + index * (band + _ROW_GAP), band
        if row.embeddings:
            box.width = task_left + _BOX_WIDTH - left
            _fill_frame(box, row.embeddings)
        y += box.height + _ROW_GAP
    return max(y - _ROW_GAP, 0) + 2


def _fill_frame(frame: Box, embeddings: list[Box]) -> None:
    per_line = min(len(embeddings), _EMBEDDINGS_PER_LINE)
    pitch = (frame.width - _PADDING) / per_line
    for index, box in enumerate(embeddings):
        line, place = divmod(index, per_line)
        box.x = frame.x + _PADDING + place * pitch
        box.y = frame.y + _PADDING + line * (box.height + _PADDING)
        box.width = pitch - _PADDING
        frame.height = box.y + box.height + _PADDING - frame.y


def _step_arrow(source: Box, reader: Box) -> Arrow:
    x = reader.x + _BOX_WIDTH / 2
    return Arrow(source.colour, [(x, source.y), (x, reader.y + reader.height)])


def _task_arrow(layer: Box, task: Box) -> Arrow:
    y = task.y + _TASK_ARROW_DEPTH
    return Arrow(layer.colour, [(layer.x + layer.width, y), (task.x, y)])


def _route(wires: list[Wire], first_lane: float, lane_gap: float) -> Iterator[Arrow]:
    """Lead each wire out near the top of its source, and in near the foot of each reader."""
    ports_taken: Counter[float] = Counter()  # By height: a layer's ports face its task's.
    for index, (source, readers) in enumerate(reversed(wires)):
        lane = first_lane + index * lane_gap
        start = source.y + _TASK_ARROW_DEPTH - _PORT_GAP
        for reader in readers:
            foot = reader.y + reader.height
            ports_taken[foot] += 1
            end = foot - _PORT_GAP * ports_taken[foot]
            points = [(_side(source, lane), start), (lane, start), (lane, end)]
            yield Arrow(source.colour, [*points, (_side(reader, lane), end)])


def _characters(text: str, font_size: float, width: float) -> int:
    """How many characters like those of ``text`` fit in a width."""
    return max(int(width * len(text) / (pixel_width(text, font_size) or 1)), 2)


def _side(box: Box, lane: float) -> float:
    """The edge of a box that faces a lane."""
    return box.x if lane < box.x else box.x + box.width
