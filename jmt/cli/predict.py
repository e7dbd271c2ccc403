"""``jmt predict``."""

import sys
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from jmt.cli import options
from jmt.errors import UserError


def predict(
    file: Annotated[
        Path | None,
        Argument(
            metavar="FILE|-",
            help="What to analyse. By default, standard input, or a prompt on a terminal.",
        ),
    ] = None,
    texts: Annotated[
        list[str] | None,
        Option(
            "--text",
            metavar="TEXT",
            help="Raw text to analyse. Give it twice to compare two sentences.",
        ),
    ] = None,
    folder: options.ModelFolder = None,
    kind: Annotated[
        Literal["text", "lines", "conllu", "columns", "sentences", "pairs"] | None,
        Option(
            "--input",
            help="Raw text; a sentence on each line; CoNLL-U; a word on each line; or a table of "
            "sentences or of pairs. By default, as the file's extension says.",
        ),
    ] = None,
    output: Annotated[
        Literal["table", "conllu", "jsonl", "html"], Option(help="What to print.")
    ] = "table",
    tasks: options.Tasks = None,
    vectors: Annotated[
        bool, Option("--vectors", help="Add each sentence's vector to jsonl output.")
    ] = False,
    threads: options.Threads = None,
    device: options.Device = "cpu",
    backend: options.Backend = None,
) -> None:
    """Tag, chunk and parse text, or relate pairs of sentences. Input of any size is streamed."""
    from jmt.cli.answers import answer_input, answer_texts, check_texts
    from jmt.cli.output import write_results
    from jmt.cli.shell import converse
    from jmt.inference.loading import load

    if vectors and output != "jsonl":
        raise UserError("--vectors: only --output jsonl has room for them")
    if texts and file:
        raise UserError("give either a file or --text, not both")
    if texts:
        check_texts(texts, kind)
    model = load(folder, threads=threads, device=device, backend=backend)

    if texts:
        results = answer_texts(model, texts, kind, tasks, vectors)
    elif file or kind or not sys.stdin.isatty():
        results = answer_input(model, None if file == Path("-") else file, kind, tasks, vectors)
    else:
        results = converse(model, tasks, vectors)
    write_results(results, output, model.blueprint)
