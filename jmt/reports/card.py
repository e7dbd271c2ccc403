"""A model's card: its tasks, its scores, and the data and licences that it rests on."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from jmt.corpus.catalogue import catalogue
from jmt.reports.metrics import metric_name, metric_value
from jmt.reports.sheet import Sheet, markdown_text


def model_card(record: Mapping[str, Any], summary: Mapping[str, Any]) -> str:
    """Markdown for the model hub. Files are named without their folders."""
    tasks = [
        [name, task["type"], data_name(task), _scores(summary["dev"].get(name))]
        for name, task in record["tasks"].items()
    ]
    distillation = record["distillation"] or {}
    used = [task["corpus"] for task in record["tasks"].values()] + distillation.get("corpora", [])
    corpora = [
        [corpus.name, corpus.licence, corpus.credit]
        for corpus in catalogue().values()
        if corpus.name in used
    ]
    paragraphs = [
        "---\nlibrary_name: joint-many-task\n---",
        f"# {markdown_text(record['name'])}",
        "A model for `jmt`. Load it with `jmt.load(FOLDER)` or `jmt predict --model FOLDER`.",
        Sheet("Tasks", ["Task", "Type", "Training data", "Dev scores"], tasks).as_markdown(),
        markdown_text(summary["note"] or ""),
        markdown_text(f"Trained for {summary['epochs']} epoch(s) on {summary['hardware']}."),
        "## Sources and licences",
        "The terms of all that a model was made from may bind those who use it.",
        Sheet("Corpora", ["Corpus", "Licence", "Labelled by"], corpora).as_markdown()
        if corpora
        else "",
        "\n".join(f"- {markdown_text(line)}" for line in _other_sources(record)),
    ]
    return "\n\n".join(filter(None, paragraphs)) + "\n"


def _other_sources(record: Mapping[str, Any]) -> Iterator[str]:
    terms = "whose own terms apply"
    own = [task for task in record["tasks"].values() if task.get("train") or not task["corpus"]]
    for source in dict.fromkeys(map(data_name, own)):
        yield f"It learned from {source}, {terms}."
    for embedding in record["embeddings"].values():
        if source := embedding.get("source") or embedding.get("file"):
            yield f"It holds pretrained weights of {short_name(source)}, {terms}."
    encoders = [record["encoder"], *(record["layers"] or {}).values()]
    encoders += [task["encoder"] for task in record["tasks"].values()]
    parsers = ((encoder.get("tree") or {}).get("parser") for encoder in encoders)
    for parser in dict.fromkeys(filter(None, parsers)):
        yield f"It learned from the trees of the model {short_name(parser)}, {terms}."
    if record["start_from"]:
        yield f"It grew from the model {short_name(record['start_from'])}, {terms}."
    if distillation := record["distillation"]:
        yield f"The model {short_name(distillation['teacher'])} labelled some of its data."
        for file in distillation["text"]:
            yield f"It learned from the text of {short_name(file)}, {terms}."


def data_name(task: Mapping[str, Any]) -> str:
    return short_name(
        task.get("train") or task.get("folder") or task["corpus"] or "examples in memory"
    )


def short_name(source: str) -> str:
    return Path(source).name if Path(source).is_absolute() else source


def _scores(scores: Mapping[str, float] | None) -> str:
    if scores is None:
        return "not trained in this run"
    return ", ".join(f"{metric_name(key)} {metric_value(key, scores[key])}" for key in scores)
