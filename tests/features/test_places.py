import pytest

from jmt.config.embeddings import Distance, Feature, Position, Predicate
from jmt.corpus.sentence import Sentence
from jmt.features.places import Places

SENTENCE = Sentence(
    list("abcdefg"), {"pos": list("VVVVVVN")}, [4] * 7, features={"tag": list("NVXNNNN")}
)


@pytest.mark.parametrize(
    ("settings", "rows", "size"),
    [
        (Feature(), [1, 2, 0, 1, 1, 1, 1], 3),
        (Feature(task="pos"), [2, 2, 2, 2, 2, 2, 1], 3),
        (Position(reach=3), [0, 1, 2, 3, 3, 3, 3], 4),
        (Distance(reach=1), [0, 0, 1, 2, 3, 4, 4], 5),
        (Predicate(), [0, 0, 0, 1, 0, 0, 0], 2),
    ],
)
def test_each_word_gets_the_row_of_its_place(settings, rows, size):
    places = Places("tag", settings, "NVN")
    assert (places.rows(SENTENCE), places.size) == (rows, size)
