"""The runs of the study: ``configs/trees.yaml`` in each order, with each seed."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple, get_args

from jmt.bundled import DATA
from jmt.config.layers import Order, Tree
from jmt.config.loading import ConfigSource, load_config
from jmt.config.schema import Config
from jmt.config.task import SPLITS
from jmt.errors import UserError
from jmt.features.folder import WEIGHTS
from jmt.features.runs import read_summary, record_of
from jmt.files import checksum, reading
from jmt.inference.evaluation import evaluate
from jmt.inference.loading import load
from jmt.model.trees.actions import binarize
from jmt.studies.checksums import checksum_of_inputs
from jmt.studies.runner import Job, Result, run_jobs
from jmt.studies.trees.brackets import induced_trees
from jmt.tasks.data import read_split
from jmt.tasks.registry import task_settings
from jmt.training.parsing import find_parser, parse
from jmt.training.preparation import load_data
from jmt.training.run import train_into_folder

ORDERS: tuple[Order, ...] = get_args(Order)
TASK = "relatedness"

_SAMPLE = DATA / "sample"
_QUICK = {
    "extends": "trees",
    "embeddings": {"pieces": None, "words": {"type": "words", "width": 16, "initial_range": 1}},
    "encoder": {"units": 8, "tree": {"parsed_epochs": 1, "policy_width": 16}},
    "tasks": {
        TASK: {split: str(_SAMPLE / f"{split}.pairs.tsv") for split in SPLITS}
        | {"corpus": None, "column": "relatedness_score", "hidden": [16], "passes": 0.3}
    },
    "training": {"epochs": 2, "rounds": 1, "batch_size": 60, "learning_rate": 0.02},
}
_QUICK_PARSER = {
    "name": "parser",
    "encoder": {"units": 16},
    "tasks": {"dependency": {"type": "dependency", "train": str(_SAMPLE / "dev.conllu")}},
    "training": {"epochs": 2, "learning_rate": 0.02, "precision": "float32"},
    "export": "float32",
}


class Outcome(NamedTuple):
    """What the runs found.

    Attributes:
        runs: For each order, one result for each seed.
        parses: The parser's actions for each distinct test sentence, in the order of runs' trees.
    """

    config: Config
    runs: dict[str, list[Result]]
    parses: dict[tuple[str, ...], list[int]]


def run_study(
    out: Path,
    parser: str | None,
    quick: bool,
    seeds: int,
    overrides: Sequence[str] = (),
    workers: int | None = None,
) -> Outcome:
    """Without a ``parser``, a tiny one is trained on the sample."""
    source: ConfigSource = _QUICK if quick else "trees"
    config = _checked(source, overrides)
    folder, parser_checksum = _check_parser(parser or _quick_parser(out))
    data = load_data(config)
    if not (test := data[TASK].test):
        raise UserError(f"tasks.{TASK}.test: the study needs test data")
    inputs = checksum_of_inputs(config, data)

    jobs = []
    for seed in range(config.training.seed, config.training.seed + seeds):
        for order in ORDERS:
            is_parsed = Tree(order=order).needs_trees
            tree = {"order": order, "parser": folder if is_parsed else None}
            checksums = [inputs, parser_checksum] if is_parsed else [inputs]
            changes = [f"encoder.tree={json.dumps(tree)}", f"training.seed={seed}"]
            record = record_of(load_config(source, [*overrides, *changes]))
            arguments = {"record": record, "checksums": checksums}
            jobs.append(Job(f"{order}, seed {seed}", train_and_test, arguments))
    results = run_jobs(jobs, out, workers)

    runs = {str(order): results[at :: len(ORDERS)] for at, order in enumerate(ORDERS)}
    parses = parse(folder, (row for example in test for row in example.sentences))
    return Outcome(config, runs, {words: binarize(heads or ()) for words, heads in parses.items()})


def train_and_test(folder: Path, record: dict[str, Any], checksums: list[str]) -> Result:
    config = load_config(record)
    train_into_folder(config, folder, resume=True, device="cpu")
    test = read_split(TASK, task_settings(TASK, config.tasks[TASK]), "test")
    tested = evaluate(load(folder), {TASK: test})[TASK]
    pairs = zip(tested.gold, tested.predicted, strict=True)
    sentences = dict.fromkeys(tuple(row.words) for example in test for row in example.sentences)
    return {
        "seed": config.training.seed,
        "dev": read_summary(folder)["dev"][TASK],
        "test": tested.scores,
        "errors": [round(own.scores[TASK] - gold.scores[TASK], 5) for gold, own in pairs],
        "trees": ["".join(map(str, tree)) for tree in induced_trees(folder, list(sentences))],
    }


def train_parser(folder: Path, record: dict[str, Any]) -> Result:
    train_into_folder(load_config(record), folder, resume=True, device="cpu")
    return {}


def _checked(source: ConfigSource, overrides: Sequence[str]) -> Config:
    config, plain = load_config(source, overrides), load_config(source).encoder.tree
    tree = config.encoder.tree
    if not (tree and plain) or (tree.order, tree.parser) != (plain.order, plain.parser):
        raise UserError("--set encoder.tree: the study runs every order, and takes --parser")
    if config.tasks.get(TASK, {}).get("type") != "similarity":
        raise UserError(f"--set tasks.{TASK}: the study needs this task, of type similarity")
    return config


def _quick_parser(out: Path) -> str:
    job = Job("a tiny parser", train_parser, {"record": record_of(load_config(_QUICK_PARSER))})
    run_jobs([job], out)
    return str(job.folder(out).resolve())


def _check_parser(parser: str) -> tuple[str, str]:
    """Its folder, and a checksum of its weights."""
    try:
        folder, _ = find_parser(parser)
        with reading(folder / WEIGHTS) as path:
            return str(folder.resolve()), checksum(path)
    except UserError as error:
        raise UserError(f"--parser {error}; train a parser with `jmt train english`") from None
