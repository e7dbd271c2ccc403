"""Write results/vectors/README.md from the figures beside it.

python benchmarks/vectors_tables.py [--check]
"""

import sys

from recording import RESULTS, recorded

from jmt.reports.sheet import Sheet


def scores_sheet(figures: dict) -> Sheet:
    gains, rows = figures["subword_gain"], []
    for folder, run in figures["runs"].items():
        for space, sets in run["scores"].items():
            cells = (own.get("spearman", own.get("accuracy")) for own in sets.values())
            rows.append([folder, space, *(f"{100 * own:.1f}" for own in cells)])
    percents = ([100 * bound for bound in own.values()] for own in gains.values())
    intervals = ("{:+.1f} [{:+.1f}, {:+.1f}]".format(*own) for own in percents)
    rows.append(["subword over skip-gram", "95% interval", *intervals])
    return Sheet("Spearman correlation and accuracy, × 100", ["Run", "Vectors", *gains], rows)


def coverage_sheet(figures: dict) -> Sheet:
    rows = [
        [folder, space, *("{covered:,} of {questions:,}".format(**own) for own in sets.values())]
        for folder, run in figures["runs"].items()
        for space, sets in run["scores"].items()
    ]
    header = ["Run", "Vectors", *figures["subword_gain"]]
    return Sheet("Questions whose words all have a vector", header, rows)


def runs_sheet(figures: dict) -> Sheet:
    rows = [
        [
            folder,
            *(f"{run['settings'][key]}" for key in ("method", "epochs", "sample")),
            f"{run['words']:,}",
            " + ".join(f"{count:,}" for count in run["rows"].values()),
            f"{run['cpu_seconds']:.0f}",
        ]
        for folder, run in figures["runs"].items()
    ]
    header = ["Run", "Method", "Epochs", "Sample", "Words of text", "Vectors", "CPU seconds"]
    return Sheet("The runs", header, rows)


def speed_sheet(speed: dict) -> Sheet:
    rows = [
        [name, ", ".join(f"{own['wall']:.1f}" for own in runs), f"{relative:.2f}"]
        for (name, runs), relative in zip(
            speed["seconds"].items(), [speed["relative_speed"], 1], strict=True
        )
    ]
    title = f"Speed on {speed['words']:,} words; threads: {speed['threads']}"
    return Sheet(title, ["Program", "Seconds of each run", "Relative speed"], rows)


if __name__ == "__main__":
    scores, path = recorded("vectors/scores"), RESULTS / "vectors" / "README.md"
    sheets = [own(scores) for own in (scores_sheet, coverage_sheet, runs_sheet)]
    sheets.append(speed_sheet(recorded("vectors/speed")))
    tables = (f"## {sheet.title}\n\n{sheet.as_markdown()}" for sheet in sheets)
    page = "\n\n".join([f"# Vectors\n\nMeasured on {scores['hardware']}.", *tables]) + "\n"
    if "--check" not in sys.argv:
        path.write_text(page, encoding="utf-8")
    elif page != path.read_text(encoding="utf-8"):
        sys.exit(f"{path} differs from the figures; run python benchmarks/vectors_tables.py")
