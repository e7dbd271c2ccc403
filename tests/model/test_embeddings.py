import pytest
import torch

from jmt.config.embeddings import Ngrams, Words
from jmt.corpus.sentence import Sentence
from jmt.features.batching import Featurizer
from jmt.features.lexicons import UNKNOWN, Vocabulary
from jmt.model.embeddings import build_embedding


def embed(embedding, vocabulary, words):
    arrays = Featurizer({"table": vocabulary})([Sentence(words)])
    keys = ("table.rows", "table.owners", "table.counts", "words")
    return embedding(*(torch.as_tensor(arrays[key]) for key in keys))[0]


def test_a_words_vector_is_the_mean_of_its_known_ngrams():
    settings = Ngrams(sizes=[2, 3, 4], width=5, initial_range=1)
    vocabulary = Vocabulary.from_words(settings, {"Cat": 1})
    torch.manual_seed(0)
    embedding = build_embedding(settings, vocabulary)
    rows = dict(zip(vocabulary.counts, embedding.table[1:], strict=True))
    assert len(rows) == 9
    expected = [
        sum(rows.values()) / 9,
        embedding.table[UNKNOWN],
        (rows["at"] + rows["t#END#"] + rows["at#END#"]) / 3,
    ]
    vectors = embed(embedding, vocabulary, ["Cat", "dog", "atatat"])
    torch.testing.assert_close(vectors, torch.stack(expected))


@pytest.mark.parametrize(("count", "chance"), [(1, 0.2), (4, 0.25 / 4.25), (10_000, 0)])
def test_word_dropout_is_drawn_for_each_occurrence_and_only_in_training(count, chance):
    settings = Words(word_dropout=0.25, width=2)
    vocabulary = Vocabulary.from_words(settings, {"other": 2, "word": count})
    torch.manual_seed(0)
    embedding = build_embedding(settings, vocabulary)

    def unknown_share():
        vectors = embed(embedding, vocabulary, ["word"] * 10_000)
        return (vectors == embedding.table[UNKNOWN]).all(dim=-1).float().mean().item()

    assert unknown_share() == pytest.approx(chance, abs=0.015)
    embedding.eval()
    assert unknown_share() == 0
