import math
import re
from itertools import combinations, pairwise
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jmt.reports.chart import line_chart
from jmt.reports.diagram import Node, model_diagram
from jmt.reports.training import training_report

NODES = [
    Node("words", "embedding", "word table", [], [], 1_200_000),
    Node("<b>", "layer", "BiLSTM & <script>", ["words"], [], 300_000),
    Node("<b>", "task", "tagging", ["<b>"], [], 50),
]
HISTORY = [
    {"epoch": 1, "loss": {"<b>": 2.0}, "dev": {"<b>": {"accuracy": 0.5}}},
    {"epoch": 2, "loss": {"<b>": 1.0}, "dev": {"<b>": {"accuracy": 0.75}}},
    {"epoch": 3, "loss": {"<b>": math.nan}, "dev": {}},
]
SUMMARY = {
    "best_epoch": 2,
    "epochs": 3,
    "seconds": 61.0,
    "cpu_seconds": 3725.0,
    "peak_memory_mb": 1500.4,
    "hardware": "2 cores",
    "note": "Tiny <i>data</i>",
    "dev": HISTORY[1]["dev"],
}


@st.composite
def graphs(draw):
    def some(names, least):
        return draw(st.lists(st.sampled_from(names), min_size=least, unique=True)) if names else []

    states = [f"e{number}" for number in range(draw(st.integers(1, 5)))]
    nodes = [Node(name, "embedding", "", [], [], 0) for name in states]
    tasks = []
    for number, kind in enumerate(draw(st.lists(st.sampled_from(["layer", "task"]), max_size=8))):
        nodes.append(Node(f"n{number}", kind, "", some(states, 1), some(tasks, 0), 0))
        (states if kind == "layer" else tasks).append(f"n{number}")
    return nodes


def points(line):
    return [tuple(map(float, point.split(","))) for point in line.get("points").split()]


def boxes(diagram):
    """The left, top, right and bottom of each node."""
    for group in diagram.findall("{*}g"):
        x, y = map(float, re.findall(r"[\d.]+", group.get("transform")))
        size = group.find("{*}rect").attrib
        yield x, y, x + float(size["width"]), y + float(size["height"])


def overlap(one, other):
    return all(one[axis] < other[axis + 2] and other[axis] < one[axis + 2] for axis in (0, 1))


def test_the_report_holds_the_facts_the_graph_and_two_charts_a_task():
    page = training_report("run", NODES, HISTORY, SUMMARY)
    for fact in ("2 of 3", "1.5M", "1 min 1 s", "1 h 2 min", "1,500 MB", "75.00%", "Tiny &lt;i"):
        assert fact in page
    assert page.count("<svg") == 3
    assert "<script" not in page
    assert "</tspan> task" in page
    assert re.findall(r'(?:src|href)="(.*?)"', page) == ["data:,"]


def test_a_run_without_epochs_has_a_report():
    summary = SUMMARY | {"best_epoch": 0, "note": None, "dev": {}}
    assert "None" not in training_report("run", NODES, [], summary)


@given(graphs())
def test_no_box_of_any_graph_is_covered_by_a_box_or_a_line(nodes):
    diagram = ElementTree.fromstring(model_diagram(nodes))
    drawn = list(boxes(diagram))
    assert len(drawn) == len(nodes)
    assert not any(overlap(*two) for two in combinations(drawn, 2))
    for line in diagram.findall("{*}polyline"):
        for start, end in pairwise(points(line)):
            segment = (*min(start, end), *max(start, end))
            assert not any(overlap(segment, box) for box in drawn)


def test_each_connection_has_an_arrow():
    nodes = [
        Node("words", "embedding", "", [], [], 0),
        Node("pos", "layer", "", ["words"], [], 0),
        Node("pos", "task", "", ["pos"], [], 0),
        Node("chunk", "layer", "", ["words", "pos"], ["pos"], 0),
        Node("chunk", "task", "", ["chunk"], [], 0),
    ]
    assert model_diagram(nodes).count("<polyline") == 6


@pytest.mark.parametrize(
    "values", [[], [0.0], [3.0, 3.0], [1e-9, 2e-9], [-5.0, 1e30], [1.0, math.inf, math.nan, 0.5]]
)
def test_a_chart_keeps_its_finite_points_inside_the_picture(values):
    chart = ElementTree.fromstring(line_chart({"a & b": list(enumerate(values))}, "<x>", "<y>"))
    drawn = points(chart.find(".//{*}polyline"))
    assert len(drawn) == sum(map(math.isfinite, values))
    assert all(0 < x < 640 and 0 < y < 360 for x, y in drawn)


def test_ticks_are_round_and_whole_for_whole_values():
    chart = ElementTree.fromstring(line_chart({"a": [(1, 0.13), (2, 0.72)]}, "x", "y"))
    labels = " ".join(text.text for text in chart.findall("{*}text"))
    assert labels == "0.1 0.2 0.3 0.4 0.5 0.6 0.7 0.8 1 2 x y a"
