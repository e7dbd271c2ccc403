"""The study's figures as tables."""

from collections.abc import Iterator, Mapping
from statistics import mean
from typing import Any

from jmt.reports.sheet import Sheet, markdown_text

Figures = Mapping[str, Any]

_SUBSETS = {
    "all": "All {} test pairs",
    "not_in_training": "The {} test pairs that are not in training",
}
_SYSTEMS = {"plain": "none", "attributes": "predicted", "shuffled": "shuffled"}


def sheets(figures: Figures) -> list[Sheet]:
    header = ["Vectors", "Attributes", "Precision", "Recall", "F1", "F1 over none"]
    tests = [
        Sheet(title.format(figures["pairs"][subset]), header, [*_test_rows(figures, subset)])
        for subset, title in _SUBSETS.items()
    ]
    header = ["Vectors", *(name.capitalize() for name in _SYSTEMS.values())]
    held_out = [
        [space["name"], *(_held_out_f1(space["systems"][system]) for system in _SYSTEMS)]
        for space in figures["spaces"]
    ]
    title = "F1 in cross-validation on the training pairs, by attributes"
    return [*tests, Sheet(title, header, held_out), _spaces(figures)]


def page(figures: Figures) -> str:
    chosen = figures["chosen"]
    lead = (
        "# Metaphor\n\nScores are of the metaphorical class, with 95% bootstrap intervals. "
        f"Cross-validation chooses {markdown_text(chosen['space'])}, "
        f"{'with' if chosen['system'] == 'attributes' else 'without'} attributes."
    )
    tables = (f"## {sheet.title}\n\n{sheet.as_markdown()}" for sheet in sheets(figures))
    return "\n\n".join([lead, *tables]) + "\n"


def _test_rows(figures: Figures, subset: str) -> Iterator[list[str]]:
    for space in figures["spaces"]:
        for system, label in _SYSTEMS.items():
            scores = space["systems"][system][subset]
            cells = [_interval(scores[metric], "") for metric in ("precision", "recall", "f1")]
            gain = "" if system == "plain" else _interval(scores["f1_over_plain"], "+")
            yield [space["name"], label, *cells, gain]


def _held_out_f1(system: Figures) -> str:
    return f"{mean(run['cross_validated_f1'] for run in system['runs']):.3f}"


def _spaces(figures: Figures) -> Sheet:
    header = ["Vectors", "Width", "Concepts", "Held-out R² of attributes", "PLS components"]
    rows = [
        [
            space["name"],
            *(str(space["width"]), str(space["concepts"])),
            f"{space['best_map']['explained']:.3f}",
            str(space["classifier_components"]),
            str(space["test_pairs_with_an_unknown_word"]),
            f"{space['cpu_seconds']:.0f}",
        ]
        for space in figures["spaces"]
    ]
    return Sheet("The spaces", [*header, "Test pairs with an unknown word", "CPU seconds"], rows)


def _interval(own: Mapping[str, float], sign: str) -> str:
    return "{:{sign}.2f} [{:{sign}.2f}, {:{sign}.2f}]".format(*own.values(), sign=sign)
