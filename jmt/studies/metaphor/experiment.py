"""The classifiers of one space: on its vectors, on attributes, and on shuffled attributes."""

import shutil
from pathlib import Path
from typing import Any

import numpy as np

from jmt.errors import UserError
from jmt.studies.metaphor.attributes import choose_components, fit_maps
from jmt.studies.metaphor.classifier import look_up, parts
from jmt.studies.metaphor.data import Pairs, read_data
from jmt.studies.metaphor.saved import Judge
from jmt.studies.metaphor.spaces import Kind, build_space
from jmt.studies.metaphor.tuning import Tuned, tune
from jmt.studies.vectors.spaces import Vectors

_FEWEST_CONCEPTS = 10
_MORE_COMPONENTS = (50, 100)
"""More than predict attributes best may keep more of what the classifier needs."""


def run_space(
    folder: Path, kind: Kind, place: str, files: dict[str, str], shuffles: int, checksums: list[str]
) -> dict[str, Any]:
    """A job. ``checksums`` only tell it from one on other data."""
    shutil.rmtree(folder, ignore_errors=True)  # A killed run may have left a copy of its text.
    folder.mkdir()
    data = read_data({name: Path(file) for name, file in files.items()})
    vectors = build_space(kind, place, data.words, folder)
    known = [bool(parts(word, vectors)) for word in data.norms.concepts]
    if sum(known) < _FEWEST_CONCEPTS:
        raise UserError(
            f"only {sum(known)} of the norms' concepts have a vector; give more English"
        )
    concepts, counts = look_up(data.norms.concepts, vectors)[known], data.norms.counts[known]
    train, test = (_pair_vectors(pairs, vectors) for pairs in (data.train, data.test))
    for name, rows in {"norms' concepts": concepts, "training pairs": train}.items():
        if (rows == rows[0]).all():
            raise UserError(f"the {name} all have the same vector, or none; give other vectors")

    best = choose_components(concepts, counts)
    most = min(concepts.shape[1], len(concepts) // 2)
    sizes = sorted({best.components, *(min(size, most) for size in _MORE_COMPONENTS)})
    maps = dict(zip(sizes, fit_maps(concepts, counts, sizes), strict=True))
    mapped = {size: tune(data.train, train, own) for size, own in maps.items()}
    size = max(mapped, key=lambda size: _held_out_f1(mapped[size]))
    orders = (np.random.default_rng(seed).permutation(len(counts)) for seed in range(shuffles))
    controls = (fit_maps(concepts, counts[order], [size])[0] for order in orders)
    systems = {
        "plain": [tune(data.train, train, None)],
        "attributes": [mapped[size]],
        "shuffled": [tune(data.train, train, own) for own in controls],
    }

    kept = max(("plain", "attributes"), key=lambda name: _held_out_f1(systems[name][0]))
    classifier, describer = systems[kept][0].classifier, maps[best.components]
    Judge(vectors, classifier, describer, data.norms.attributes).save(folder)
    return {
        "width": concepts.shape[1],
        "concepts": len(concepts),
        "test_pairs_with_an_unknown_word": sum(not pair.any(axis=1).all() for pair in test),
        "best_map": best._asdict(),
        "classifier_components": size,
        "kept": kept,
        "systems": {
            name: [
                own.choice | {"answers": (own.classifier.margins(test) > 0).tolist()}
                for own in runs
            ]
            for name, runs in systems.items()
        },
    }


def _pair_vectors(pairs: Pairs, vectors: Vectors) -> np.ndarray:
    words = [word for pair in pairs.words for word in pair]
    return look_up(words, vectors).reshape(len(pairs.words), 2, -1)


def _held_out_f1(tuned: Tuned) -> float:
    return tuned.choice["cross_validated_f1"]
