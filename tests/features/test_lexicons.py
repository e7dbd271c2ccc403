import pytest

from jmt.config.embeddings import Affixes, Characters, Ngrams, Words
from jmt.features.folder import read_lexicon
from jmt.features.lexicons import UNKNOWN, Vocabulary, character_ngrams, normalize


@pytest.mark.parametrize(
    ("word", "sizes", "expected"),
    [
        ("Cat", [1, 2, 3], "C a t <C Ca at t> <Ca Cat at>"),
        ("Cat", [2, 3, 4], "<C Ca at t> <Ca Cat at> <Cat Cat>"),
        ("a", [2, 3, 4], "<a a> <a>"),
        ("ééé", [2], "<é éé é>"),
    ],
)
def test_the_papers_ngrams(word, sizes, expected):
    marked = expected.replace("<", "#BEGIN#").replace(">", "#END#").split()
    assert sorted(character_ngrams(word, Ngrams(sizes=sizes))) == sorted(marked)


def test_words_lose_their_case_and_ngrams_keep_it():
    words = Vocabulary.from_words(Words(lowercase=True), {"Cat": 1, "cat": 2})
    ngrams = Vocabulary.from_words(Ngrams(), {"Cat": 1, "cat": 2})
    assert words.counts == {"cat": 3}
    assert words.rows(["CAT"])[0] == words.rows(["cat"])[0] != [UNKNOWN]
    assert set(ngrams.rows(["Cat"])[0]) != set(ngrams.rows(["cat"])[0])


def test_the_unknown_row_is_only_for_words_with_no_known_unit():
    ngrams = Vocabulary.from_words(Ngrams(sizes=[2]), {"cat": 1})
    assert set(ngrams.rows(["bat"])[0]) < set(ngrams.rows(["cat"])[0]) == {1, 2, 3, 4}
    assert ngrams.rows(["dog"])[0] == [UNKNOWN]


def test_rare_units_get_no_row():
    words = Vocabulary.from_words(Words(min_count=2), {"once": 1, "twice": 2})
    assert (words.size, words.rows(["once"])[0], words.rows(["twice"])[0]) == (2, [UNKNOWN], [1])


@pytest.mark.parametrize(
    "settings", [Words(), Ngrams(), Affixes(min_count=1), Characters()], ids=type
)
def test_a_saved_vocabulary_gives_the_same_rows(settings):
    words = {"naïve": 1, "பூனை": 2, '"': 3, "\ud800": 1, "New York": 1}
    vocabulary = Vocabulary.from_words(settings, words)
    restored = read_lexicon("table", settings, vocabulary.to_json().encode().decode())
    for word in [*words, "other", ""]:
        assert restored.rows([word])[0] == vocabulary.rows([word])[0] != []


def test_spellings_of_one_word_are_alike_and_bounded():
    assert normalize("cafe\u0301") == normalize("café")
    assert normalize("n’t") == "n't"
    assert len(normalize("long" * 10_000)) < 200
