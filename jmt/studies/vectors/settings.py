"""The methods of pre-training, and what each does by default."""

from dataclasses import dataclass, replace
from typing import Any, Literal, Self

Method = Literal["subword", "paper", "skipgram"]

_WORDS_TO_READ, _MOST_EPOCHS = 30_000_000, 20
_HIGHEST_SAMPLE = 1e-3


@dataclass(frozen=True)
class Settings:
    """As they stand, those of Bojanowski et al. (2017), with the released tool's width."""

    method: Method = "subword"
    sizes: tuple[int, ...] = (3, 4, 5, 6)
    width: int = 100
    window: int = 5
    negatives: int = 5
    noise_exponent: float = 0.5
    rate: float = 0.05
    epochs: int = 5
    sample: float = 1e-4
    """Words that make up more than this share of the text are thinned out."""
    min_count: int = 5
    most_ngrams: int = 200_000
    """How many n-grams are saved: those that occur in the most words."""
    seed: int = 1

    @classmethod
    def choose(cls, method: Method, words: int, **given: Any) -> Self:
        """A method's published settings, but a small text is read more often and thinned less."""
        published = cls(method, **_DEPARTURES[method])
        epochs = min(round(_WORDS_TO_READ / words), _MOST_EPOCHS)
        sample = min(float(f"{_THINNED_FROM[method] / words:.0e}"), _HIGHEST_SAMPLE)
        epochs, sample = max(epochs, published.epochs), max(sample, published.sample)
        return replace(replace(published, epochs=epochs, sample=sample), **given)


_DEPARTURES: dict[Method, dict[str, Any]] = {
    "subword": {},
    "skipgram": {"sizes": ()},
    "paper": {
        "sizes": (1, 2, 3, 4),
        "window": 1,
        "negatives": 15,
        "noise_exponent": 0.75,
        "rate": 0.025,
        "epochs": 1,
        "sample": 1e-5,
        "min_count": 10,
    },
}
_THINNED_FROM: dict[Method, int] = {"subword": 1_000, "skipgram": 1_000, "paper": 10_000}
"""In occurrences. A window of one word has the most need of function words."""
