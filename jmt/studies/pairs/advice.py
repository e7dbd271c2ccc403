"""For one main task: which auxiliary to train it with, and a config that does."""

from collections.abc import Mapping
from itertools import count
from pathlib import Path
from typing import Any

import yaml

from jmt.files import write_atomically
from jmt.studies.pairs.bench import Bench
from jmt.studies.pairs.overlap import fingerprint, scored_fingerprints
from jmt.studies.pairs.recipe import on_one_layer


def advise(
    bench: Bench, main: str, auxiliaries: Mapping[str, Mapping[str, Any]], out: Path
) -> dict[str, Any]:
    """Write the config of the best auxiliary that helps beyond noise, or else of the task alone."""
    ranking = sorted(auxiliaries, key=lambda name: -auxiliaries[name]["difference"])
    best = next((name for name in ranking if auxiliaries[name]["verdict"] == "helps"), None)
    names = [main, best] if best else [main]
    recipe = bench.recipe | {
        "tasks": on_one_layer({name: bench.recipe["tasks"][name] for name in names}),
        "training": bench.recipe["training"] | {"select": main},
    }
    text = f"# Written by `jmt study pairs --main {main}`. Use it with `jmt train`.\n"
    scored = scored_fingerprints(bench.data[main])
    if seen := best and sum(fingerprint(own) in scored for own in bench.as_read[best].train):
        text += (
            f"# {seen} training sentences of {best} are dev or test sentences of {main}.\n"
            "# The study left them out; `jmt train` keeps them, which may flatter its scores.\n"
        )
    text += yaml.safe_dump(recipe, sort_keys=False, allow_unicode=True)
    path = _write_anew(out, f"{main}-with-{best}" if best else f"{main}-alone", text)
    return {"ranking": ranking, "best": best, "config": path.name}


def _write_anew(folder: Path, stem: str, text: str) -> Path:
    """A config that is there and differs may have been edited, so the next free name is taken."""
    paths = (folder / f"{stem}{f'-{number}' * (number > 1)}.yaml" for number in count(1))
    path = next(own for own in paths if not own.exists() or own.read_bytes() == text.encode())
    write_atomically(path, text)
    return path
