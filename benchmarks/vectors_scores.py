"""Score results of ``jmt vectors`` on the catalogue's sets, and subword against plain skip-gram.

python benchmarks/vectors_scores.py SKIPGRAM SUBWORD [OTHER...]
"""

import sys
from pathlib import Path

import numpy as np
from recording import record

from jmt.studies.uncertainty import Interval, ratio_interval
from jmt.studies.vectors.folder import read_record
from jmt.studies.vectors.questions import Questions, catalogue_sets
from jmt.studies.vectors.scoring import answers, summary, words_of
from jmt.studies.vectors.spaces import Space, read_spaces
from jmt.tasks.metrics import regression_scores

RESAMPLES = 1000


def gain(questions: Questions, baseline: np.ndarray, other: np.ndarray) -> Interval:
    """With a paired bootstrap over the questions."""
    if questions.ratings is None:
        both = np.stack([other, baseline])
        solved = both[:, ~np.isnan(both).any(axis=0)]
        return ratio_interval(*np.stack([solved, np.ones_like(solved)], axis=-1)[:, None])

    def difference(drawn: np.ndarray) -> float:
        ratings = np.array(questions.ratings)[drawn]
        high, low = (regression_scores(ratings, own[drawn]) for own in (other, baseline))
        return high["spearman"] - low["spearman"]

    draws = np.random.default_rng(0).integers(len(other), size=(RESAMPLES, len(other)))
    bounds = np.percentile([*map(difference, draws)], [2.5, 97.5])
    return Interval(difference(np.arange(len(other))), *bounds.tolist())


def main(folders: list[Path]) -> None:
    sets, runs, answered = catalogue_sets(), {}, []
    for folder in folders:
        spaces = read_spaces(folder, words_of(sets))
        if joint := spaces.get("words and n-grams"):
            spaces["words"] = Space(joint.known, {})
        runs[folder.name] = read_record(folder) | {"scores": {}}
        for name, space in spaces.items():
            answered.append([answers(own, space) for own in sets])
            runs[folder.name]["scores"][name] = {
                own.name: summary(own, space, given)
                for own, given in zip(sets, answered[-1], strict=True)
            }
    gains = {
        own.name: gain(own, plain, subword)._asdict()
        for own, plain, subword in zip(sets, *answered[:2], strict=True)
    }
    record("vectors/scores", {"runs": runs, "subword_gain": gains})


if __name__ == "__main__":
    main([*map(Path, sys.argv[1:])]) if len(sys.argv) > 2 else sys.exit(__doc__)
