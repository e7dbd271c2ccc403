"""Fill the tables of the README and the docs from results/.

    python benchmarks/tables.py [--check]

Each table stands between the comments ``<!-- name -->`` and ``<!-- end -->``.
"""

import re
import sys
from collections.abc import Iterable, Iterator

from recording import RESULTS, recorded

from jmt.reports.metrics import UNSCALED, metric_name
from jmt.studies.paper.design import design

Row = Iterable[object]

LADDER = {
    "upos": ("UPOS", "accuracy"),
    "pos": ("Penn tags", "accuracy"),
    "chunk": ("Chunk F1", "f1"),
    "dependency": ("LAS", "las"),
    "relatedness": ("SICK MSE", "mse"),
    "entailment": ("Entailment", "accuracy"),
}
RECIPES = ("english", "distilled", "distilled-news", "accurate", "paper")
EXAMPLES = ("wolof", "tamil", "tamil-accurate", "tweets", "sts", "roles", "commercial")
MAIN_METRICS = ("f1", "las", "pearson", "accuracy")


def figure(metric: str, value: float) -> str:
    return f"{value:.3f}" if metric in UNSCALED else f"{100 * value:.2f}"


def ladder_cells(scores: dict, tasks: Iterable[str] = LADDER) -> list[str]:
    metrics = {task: LADDER[task][1] for task in tasks}
    return [
        figure(key, scores[task][key]) if task in scores else "" for task, key in metrics.items()
    ]


def main_score(task: str, scores: dict) -> str:
    metric = "token_f1" if task == "roles" else next(key for key in MAIN_METRICS if key in scores)
    return f"{metric_name(metric)} {figure(metric, scores[metric])}"


def cpu_minutes(run: dict) -> str:
    return f"{run['training']['cpu_seconds'] / 60:.1f}"


def scores() -> Iterator[Row]:
    yield ["Model", *(title for title, _ in LADDER.values())]
    for name in RECIPES:
        yield [f"`{name}`", *ladder_cells(recorded(name)["test"])]
    spacy = recorded("spacy-training")["test"]
    theirs = {"pos": {"accuracy": spacy["tags"]}, "dependency": spacy}
    yield ["spaCy 3.8, trained on the same EWT", *ladder_cells(theirs)]


def costs() -> Iterator[Row]:
    yield ["Model", "Epochs", "CPU minutes", "Peak memory, MB", "Folder, MB"]
    for name in RECIPES:
        run = recorded(name)
        epochs, memory = (run["training"][key] for key in ("epochs", "peak_memory_mb"))
        yield [f"`{name}`", epochs, cpu_minutes(run), f"{memory:,}", round(run["folder_mb"])]


def precision() -> Iterator[Row]:
    yield ["`english`", *(title for title, _ in LADDER.values())]
    for title, key in (("int8, the default", "test"), ("float32", "test_float32")):
        yield [title, *ladder_cells(recorded("english")[key])]


def out_of_domain() -> Iterator[Row]:
    tasks = ("upos", "pos", "dependency")
    yield ["Model", *(LADDER[task][0] for task in tasks)]
    for name in (*RECIPES, "sample"):
        yield [f"`{name}`", *ladder_cells(recorded(name)["pud"], tasks)]


def raw_text() -> Iterator[Row]:
    test = recorded("tokenization")["test"]
    yield ["Words", "Sentences", "UPOS", "Penn tags", "UAS", "LAS"]
    yield [figure("f1", value) for value in test.values()]


def speed() -> Iterator[Row]:
    speeds = recorded("speed")["words_per_second"]
    yield ["Words a second", "In batches", "One sentence at a time"]
    modes = ("", "_one_at_a_time")
    yield ["`english`", *(f"{speeds['jmt' + mode]:,}" for mode in modes)]
    for system, title in (
        ("spacy", "spaCy, as installed"),
        ("spacy_numpy_blas", "spaCy on numpy's BLAS"),
    ):
        pairs = [(speeds["jmt" + mode], speeds[system + mode]) for mode in modes]
        yield [title, *(f"{theirs:,} (jmt is {ours / theirs:.1f}×)" for ours, theirs in pairs)]
    two = speeds["jmt_two_cores"]
    yield ["`english` on two cores", f"{two:,} ({two / speeds['jmt']:.2f}× one core)", ""]


def features() -> Iterator[Row]:
    figures = recorded("features")
    sizes = next(iter(figures["costs"].values()))
    yield ["Thousand words a second", *(f"{int(words):,} words" for words in sizes), "Peak MB"]
    for job, costs in figures["costs"].items():
        speeds = (f"{int(words) / cost['seconds'] / 1000:.1f}" for words, cost in costs.items())
        peaks = [str(cost["peak_mb"]) for cost in costs.values() if "peak_mb" in cost]
        yield [job, *speeds, ", ".join(peaks)]
    for kind, seconds in figures["start_up_seconds"].items():
        yield [f"Start-up: `predict --text`, one {kind}", f"{seconds:.2f} s", "", "", ""]


def pretraining() -> Iterator[Row]:
    """The run with public vectors is the study's, with three seeds."""
    rows = [row for row in recorded("paper/table-01")["rows"] if row["model"] == "JMT all"]
    yield ["Vectors", *(row["measure"] for row in rows)]
    measures = [design().measures[row["measure"]] for row in rows]
    for title, name in (("None", "pretraining-none"), ("`jmt vectors`", "pretraining-own")):
        scores = recorded(name)["test"]
        yield [title, *(figure(own.metric, scores[own.task][own.metric]) for own in measures)]
    yield ["MiniLM's table", *(f"{row['ours']:.{2 + (row['measure'] == 'MSE')}f}" for row in rows)]


def longer() -> Iterator[Row]:
    tasks = ("chunk", "relatedness", "entailment")
    yield ["Run", "Epochs", *(LADDER[task][0] for task in tasks)]
    for name in ("longer-all", "longer-AB", "longer-DE", "wider-AB", "wider-DE"):
        run = recorded(name)
        link = f"[{name}](../results/{name}.json)"
        yield [link, run["training"]["epochs"], *ladder_cells(run["test"], tasks)]


def training_speed() -> Iterator[Row]:
    best, short = recorded("spacy-training")["best"], recorded("english-short")["dev_curve"]
    yield ["", "CPU seconds", "Dev LAS"]
    yield ["spaCy at its best", round(best["cpu_seconds"]), figure("las", best["las"])]
    for epoch, (seconds, las) in enumerate(
        zip(short["cpu_seconds"], short["dependency"], strict=True), 1
    ):
        yield [f"`english-short`, after epoch {epoch}", round(seconds), figure("las", las)]


def scaling() -> Iterator[Row]:
    figures = recorded("scaling")
    yield ["One epoch", "Seconds", "µs a word", "Peak memory, MB"]
    for words, cost in figures["corpus_words"].items():
        yield [f"{int(words):,} words, one thread", *cost.values()]
    for batch, ways in figures["cores"].items():
        for way, cost in ways.items():
            seconds, *rest = cost.values()
            gain = ways["one_thread"]["seconds"] / seconds
            title = f"250,000 words in batches of {int(batch):,}, {way.replace('_', ' ')}"
            yield [title, f"{seconds} ({gain:.2f}×)", *rest]


def examples() -> Iterator[Row]:
    yield ["Config", "Test scores", "CPU minutes"]
    for name in EXAMPLES:
        run = recorded(name)
        listed = ", ".join(f"{task} {main_score(task, own)}" for task, own in run["test"].items())
        yield [_linked(name), listed, cpu_minutes(run)]


def metal_example() -> Iterator[Row]:
    yield ["Task", "Jointly", "Alone"]
    for task, joint in recorded("metal-example")["test"].items():
        yield [
            task,
            main_score(task, joint),
            main_score(task, recorded(f"metal-example-{task}")["test"][task]),
        ]


def growth() -> Iterator[Row]:
    yield ["Model", *(title for title, _ in LADDER.values()), "Entity F1"]
    yield ["`english`", *ladder_cells(recorded("english")["test"]), ""]
    for name in ("entities", "entities-accurate"):
        grown = recorded(name)["test"]
        yield [_linked(name), *ladder_cells(grown), figure("f1", grown["ner"]["f1"])]


def _linked(config: str) -> str:
    return f"[`{config}`](../configs/{config}.yaml)"


def table(found: re.Match[str]) -> str:
    header, *rows = (list(map(str, row)) for row in globals()[found[1]]())
    lines = [f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows)]
    return "\n".join([f"<!-- {found[1]} -->", *lines, "<!-- end -->"])


def main() -> None:
    for page in (RESULTS.parent / "README.md", *RESULTS.parent.glob("docs/*.md")):
        text = page.read_text(encoding="utf-8")
        filled = re.sub(r"<!-- (\w+) -->\n.*?<!-- end -->", table, text, flags=re.DOTALL)
        if "--check" not in sys.argv:
            page.write_text(filled, encoding="utf-8")
        elif filled != text:
            raise SystemExit(f"{page.name} differs from results/; run python benchmarks/tables.py")


if __name__ == "__main__":
    main()
