"""What a study leaves behind for judging new pairs."""

import json
from difflib import get_close_matches
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from safetensors.numpy import load_file, save

from jmt.errors import UserError
from jmt.features.lexicons import normalize
from jmt.files import reading, write_atomically
from jmt.reports.sheet import Sheet
from jmt.studies.metaphor.classifier import AttributeMap, Classifier, look_up, parts
from jmt.studies.vectors.spaces import Vectors

RECORD = "scores.json"
_ARRAYS, _NAMES = "judge.safetensors", "judge.json"
_SHOWN_ATTRIBUTES = 6


class Judge(NamedTuple):
    vectors: Vectors
    classifier: Classifier
    describer: AttributeMap
    """The map that predicts held-out concepts best, whether or not the classifier uses one."""
    attributes: list[str]

    def sheet(self, phrase: str) -> Sheet:
        """The verdict, and the strongest attributes of each word."""
        words = normalize(phrase).lower().split()
        if len(words) != 2:
            raise UserError(
                f'--pair: expected an adjective and a noun, as "black humour": {phrase!r}'
            )
        for word in words:
            if not parts(word, self.vectors):
                close = get_close_matches(word, self.vectors, n=1, cutoff=0.8)
                hint = f"; did you mean {close[0]!r}?" if close else ""
                raise UserError(f"--pair: the study's vectors have no word {word!r}{hint}")
        pair = look_up(words, self.vectors)
        (margin,) = self.classifier.margins(pair[None])
        strongest = np.argsort(-self.describer.predict(pair))[:, :_SHOWN_ATTRIBUTES]
        named = (", ".join(self.attributes[column] for column in own) for own in strongest)
        verdict = f"{' '.join(words)}: {'metaphorical' if margin > 0 else 'literal'}"
        rows = [[word, own.replace("_", " ")] for word, own in zip(words, named, strict=True)]
        return Sheet(f"{verdict} (margin {margin:+.2f})", ["word", "predicted attributes"], rows)

    def save(self, folder: Path) -> None:
        supports, weights, bias, gamma, used = self.classifier
        arrays = {"table": np.stack([*self.vectors.values()]), "supports": supports}
        arrays |= {"weights": weights, **self.describer._asdict()}
        arrays |= {f"used.{name}": own for name, own in used._asdict().items()} if used else {}
        plain = {name: np.ascontiguousarray(own, np.float32) for name, own in arrays.items()}
        names = {"words": [*self.vectors], "attributes": self.attributes}
        write_atomically(folder / _ARRAYS, save(plain))
        write_atomically(folder / _NAMES, json.dumps({"bias": bias, "gamma": gamma, **names}))

    @classmethod
    def load(cls, folder: Path) -> Self:
        with reading(folder / _ARRAYS) as path:
            arrays = load_file(path)
        with reading(folder / _NAMES) as path:
            names = json.loads(path.read_bytes())
            vectors = dict(zip(names["words"], arrays["table"], strict=True))
        used = None
        if "used.slopes" in arrays:
            used = AttributeMap(arrays["used.slopes"], arrays["used.offsets"])
        machine = Classifier(
            arrays["supports"], arrays["weights"], names["bias"], names["gamma"], used
        )
        describer = AttributeMap(arrays["slopes"], arrays["offsets"])
        return cls(vectors, machine, describer, names["attributes"])


def chosen_system(out: Path) -> dict[str, Any] | None:
    """That of the study in ``out``, if it was run there: a checkout has only its figures."""
    if not (out / RECORD).exists():
        return None
    with reading(out / RECORD) as path:
        chosen = json.loads(path.read_bytes())["chosen"]
        return chosen if (out / chosen["folder"]).is_dir() else None
