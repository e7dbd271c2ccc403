"""``jmt predict``."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option

from jmt.cli import options
from jmt.errors import UserError


def predict(
    file: Annotated[
        Path | None,
        Argument(
            metavar="[FILE|-]",
            help="What to analyse. By default, standard input, or a prompt on a terminal.",
        ),
    ] = None,
    texts: Annotated[
        list[str] | None,
        Option("--text", help="Raw text to analyse. Give it twice to compare two sentences."),
    ] = None,
    folder: options.ModelFolder = None,
    kind: Annotated[
        Literal["text", "lines", "conllu", "columns", "pairs"] | None,
        Option(
            "--input",
            help="Raw text; a sentence on each line; CoNLL-U; a word on each line; or a table of "
            "pairs. By default, as the file's extension says.",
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
    from jmt.cli.output import write_results
    from jmt.cli.shell import converse
    from jmt.cli.streaming import as_they_arrive
    from jmt.corpus.reading import input_kind
    from jmt.inference.given import read_for
    from jmt.inference.loading import load

    if vectors and output != "jsonl":
        raise UserError("--vectors: only --output jsonl has room for them")
    if texts and file:
        raise UserError("give either a file or --text, not both")
    path = None if file == Path("-") else file
    kind = "pairs" if len(texts or ()) == 2 and not kind else kind
    typed = _read_texts(texts, kind) if texts else None
    model = load(folder, threads=threads, device=device, backend=backend)

    results: Iterable[Iterable[Any]]
    if not (texts or file or kind) and sys.stdin.isatty():
        results = converse(model, tasks, vectors)
    else:
        kind = kind or input_kind(path)
        run: Any = model.compare_all if kind == "pairs" else model.annotate
        run([], tasks, vectors)  # A wrong task is refused before any input is awaited.
        if typed is None:
            request = tasks or (model.tasks if kind == "pairs" else model.blueprint.sentence_tasks)
            examples = read_for(model.blueprint, request, path, kind)
            groups = [examples] if path and path.is_file() else as_they_arrive(examples)
        results = (run(group, tasks, vectors) for group in (groups if typed is None else [typed]))
    write_results(results, output, model.blueprint)


def _read_texts(texts: list[str], kind: str | None) -> Iterable[Any]:
    from jmt.corpus.tokenizer import split_text

    if len(texts) > 2:
        raise UserError("--text: give it once for a text, or twice for a pair")
    try:
        "".join(texts).encode()
    except UnicodeEncodeError:
        raise UserError("--text: it is not valid UTF-8") from None
    if len(texts) == 2 and kind == "pairs":
        return [texts]
    if len(texts) == 1 and kind in (None, "text", "lines"):
        return texts[0].splitlines() if kind == "lines" else split_text(texts)
    raise UserError(f"--input {kind} does not go with {len(texts)} --text; use a file or a pipe")
