"""The study from start to finish: runs, gains, features, and the files that show them."""

import logging
from pathlib import Path
from typing import Any

import numpy as np

from jmt.config.schema import Config
from jmt.config.section import unknown_name
from jmt.errors import UserError
from jmt.files import write_atomically
from jmt.studies.pairs.advice import advise
from jmt.studies.pairs.bench import Bench
from jmt.studies.pairs.classifier import fit_classifier
from jmt.studies.pairs.features import count_words, curve_features, data_features, pretrained_words
from jmt.studies.pairs.findings import count_findings
from jmt.studies.pairs.gains import ERROR_RATE, describe_scores, measure_gains
from jmt.studies.pairs.heat_map import heat_map
from jmt.studies.pairs.page import pairs_markdown, pairs_page
from jmt.studies.pairs.recipe import shared_recipe
from jmt.studies.pairs.runs import Results, Setting, needed_settings, run_settings
from jmt.studies.pairs.tables import Record
from jmt.studies.records import describe_machine, write_record
from jmt.studies.runner import Result

logger = logging.getLogger(__name__)

_CURVE_POINTS = 25


def study_pairs(
    config: Config,
    out: Path,
    *,
    steps: int,
    seeds: int,
    main: str | None = None,
    workers: int | None = None,
    repeats: int = 100,
) -> Record:
    """Run what is not yet under ``out``, write the reports there, and return their figures.

    Args:
        steps: For each task of a run, so a joint run takes twice as many.
        main: Only this task's gains are measured, and on dev, since they serve to choose a model.
        repeats: Of the shuffled cross-validation.
    """
    recipe = shared_recipe(config)
    names = list(recipe["tasks"])
    if main not in (None, *names):
        raise unknown_name("--main", main, "tagging task", names)
    stem = f"main-{main}" if main else "pairs"  # They may share a folder.
    _check_folder(out, stem)
    bench = Bench(recipe)
    results = run_settings(bench, needed_settings(names, main), steps, seeds, out, workers)
    runs = {frozenset(setting): own for setting, own in results.items()}.values()

    error_rate = ERROR_RATE / (len(names) - 1 if main else 1)  # The best of many gets lucky.
    words = count_words(each for own in bench.data.values() for each in own.train)  # type: ignore[misc]
    known = pretrained_words(bench.config.embeddings.values(), words)
    tasks = {
        name: _describe_task(bench, results, name, known, error_rate, may_test=main is None)
        for name in ([main] if main else names)
    }
    record: Record = {
        "config": config.name,
        "note": config.note,
        "main": main,
        "steps": steps,
        "seeds": seeds,
        "confidence": round(1 - error_rate, 4),
        "runs": len(runs) * seeds,
        "cpu_seconds": round(sum(run["cpu_seconds"] for own in runs for run in own)),
        "names": names,
        "tasks": tasks,
    }
    if main:
        record["advice"] = advise(bench, main, tasks[main]["auxiliaries"], out)
    else:
        record |= {"findings": count_findings(tasks), "classifier": _classify(tasks, repeats)}
    _write_reports(record, out, stem)
    return record


def _describe_task(
    bench: Bench, results: Results, name: str, known: set[str], error_rate: float, may_test: bool
) -> dict[str, Any]:
    splits: Any = bench.data[name]
    split = "test" if may_test and splits.test else "dev"
    runs = {setting.partner: own for setting, own in results.items() if setting.main == name}
    counts = {
        partner: np.array([run["counts"][name][split] for run in own])
        for partner, own in runs.items()
    }
    joint = {partner: own for partner, own in counts.items() if partner}
    gains = measure_gains(counts[None], joint, error_rate)
    twice_as_long = gains.pop(name)
    best = max(gains, key=lambda partner: gains[partner]["difference"])
    losses = _mean_losses(results[Setting(name)], name)
    features = data_features(name, splits.train, getattr(splits, split), known)
    features |= curve_features(losses)
    return {
        "scored_on": split,
        "scored_sentences": len(getattr(splits, split)),
        "left_out_of_training": len(bench.as_read[name].train) - len(splits.train),
        **describe_scores(counts[None]),
        "auxiliaries": gains,
        "twice_as_long": twice_as_long,
        "features": {feature: float(f"{value:.6g}") for feature, value in features.items()},
        "curves": {
            "alone": _curve(losses),
            f"with {best}": _curve(_mean_losses(runs[best], name)),
        },
    }


def _mean_losses(runs: list[Result], name: str) -> np.ndarray:
    return np.mean([run["losses"][name] for run in runs], axis=0)


def _curve(losses: np.ndarray) -> list[float]:
    """The mean over each of some equal parts of a run."""
    parts = np.array_split(losses, min(_CURVE_POINTS, len(losses)))
    return [round(float(part.mean()), 4) for part in parts]


def _classify(tasks: dict[str, dict[str, Any]], repeats: int) -> dict[str, Any] | None:
    gains = {
        (main, auxiliary): gain["difference"] > 0
        for main, task in tasks.items()
        for auxiliary, gain in task["auxiliaries"].items()
    }
    return fit_classifier({name: task["features"] for name, task in tasks.items()}, gains, repeats)


def _check_folder(out: Path, stem: str) -> None:
    """Only the reports of an earlier study are replaced."""
    record = out / f"{stem}.json"
    if record.is_file() and b'"twice_as_long"' in record.read_bytes():
        return
    for name in (f"{stem}.{ending}" for ending in ("json", "html", "md", "svg")):
        if (out / name).exists():
            raise UserError(f"{out}: the study would replace its {name}; choose another --out")


def _write_reports(record: Record, out: Path, stem: str) -> None:
    write_record(out / f"{stem}.json", record)
    write_atomically(out / f"{stem}.html", pairs_page(record, describe_machine()))
    write_atomically(out / f"{stem}.md", pairs_markdown(record, describe_machine(), f"{stem}.svg"))
    write_atomically(out / f"{stem}.svg", heat_map(record))
    logger.info("The report is %s", out / f"{stem}.html")
