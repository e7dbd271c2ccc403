"""Tables whose row follows from a word's place in its sentence, not from its spelling."""

import json
from collections.abc import Iterable, Sequence
from itertools import count

from jmt.config.embeddings import Distance, Feature, Placed, Position
from jmt.corpus.sentence import Sentence
from jmt.features.lexicons import UNKNOWN


class Places:
    """The rows of one such table.

    Attributes:
        values: For a feature, its values in the training data.
    """

    def __init__(self, name: str, settings: Placed, values: Iterable[str] = ()) -> None:
        self.name, self.settings, self.values = name, settings, list(dict.fromkeys(values))
        self._rows = dict(zip(self.values, count(1)))

    @property
    def size(self) -> int:
        match self.settings:
            case Feature():
                return 1 + len(self.values)
            case Position(reach=reach):
                return 1 + reach
            case Distance(reach=reach):
                return 3 + 2 * reach
        return 2

    def rows(self, sentence: Sentence) -> Sequence[int]:
        """One for each word; or none, if the sentence lacks what they follow from."""
        arcs = enumerate(sentence.heads or (), 1)
        match self.settings:
            case Feature(task=task):
                values = sentence.tags.get(task or "") or sentence.features.get(self.name, [])
                return [self._rows.get(value, UNKNOWN) for value in values]
            case Position(reach=reach):
                return [min(place, reach) for place in range(len(sentence.words))]
            case Distance(reach=reach):
                return [min(max(word - head + reach + 1, 0), 2 * reach + 2) for word, head in arcs]
        return [word == head for word, head in arcs]

    def to_json(self) -> str:
        return json.dumps(self.values)
