"""``jmt evaluate``."""

import json
import sys
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Option

from jmt.cli import options


def evaluate(
    source: options.ModelFolder = None,
    tasks: options.Tasks = None,
    split: Annotated[
        Literal["dev", "test"], Option(help="Which split of the model's own data.")
    ] = "test",
    data: Annotated[
        Path | None, Option(metavar="FILE", help="Score on this labelled file instead.")
    ] = None,
    labels: Annotated[
        bool, Option("--labels", help="Add each label's scores and the commonest confusions.")
    ] = False,
    as_json: Annotated[bool, Option("--json", help="Print fractions as JSON.")] = False,
    conlleval: Annotated[
        Path | None,
        Option(metavar="DIR", help="Also write each tagger's `word gold predicted` file there."),
    ] = None,
    threads: options.Threads = None,
    device: options.Device = "cpu",
    backend: options.Backend = None,
) -> None:
    """Score a model on labelled data."""
    from rich.console import Console

    from jmt.features.hub import find_model
    from jmt.features.runs import read_record
    from jmt.inference import evaluation
    from jmt.inference.conlleval import write_conlleval
    from jmt.inference.loading import load
    from jmt.reports.scores import breakdown_tables, scores_table

    folder = find_model(source)
    model = load(folder, threads=threads, device=device, backend=backend)
    if data is None:
        gold = evaluation.own_examples(model, folder, tasks or (), split)
        note = read_record(folder)["note"]
    else:
        gold, note = evaluation.file_examples(model, data, tasks or ()), None
    results = evaluation.evaluate(model, gold)
    if conlleval:
        write_conlleval(results, conlleval, data.name if data else split)

    scores: dict[str, dict[str, Any]] = {name: result.scores for name, result in results.items()}
    if as_json:
        for name, result in results.items() if labels else ():
            for key, rows in result.breakdown._asdict().items():
                scores[name][key] = [row._asdict() for row in rows]
        print(json.dumps(scores, indent=1))
    else:
        console = Console()
        for name, result in results.items() if labels else ():
            console.print(*breakdown_tables(name, result.breakdown), "")
        console.print(scores_table(scores, f"Scores on {data.name if data else split}"))
    if note:
        print(note, file=sys.stderr if as_json else sys.stdout)
