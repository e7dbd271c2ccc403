import os
import runpy
import unicodedata
from itertools import islice, pairwise, repeat
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jmt.corpus.sentence import MAX_WORDS
from jmt.corpus.tokenizer import LONGEST_RUN, split_text, split_words

FRAGMENTS = [
    *" \n\r\t\x1c\xa0\u2029.?!…。」\"'’()-=@/:1aIé한ி\u0301\u0338\u200d👩🇸",
    *[" ", ". ", "\r\n", "\n\n", "The", "Dr.", "etc.", "n't", "cannot", "www.", ".com", ":)"],
]
texts = st.lists(st.sampled_from(FRAGMENTS) | st.characters(), max_size=40).map("".join)
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=200)


def rejoin(sentences):
    return "".join(each.space_before + each.text + each.space_after for each in sentences)


def check_words(sentence, text):
    assert [text[start:end] for start, end in sentence.offsets] == sentence.words
    assert "".join(sentence.words) == "".join(sentence.text.split())
    assert sentence.text == sentence.text.strip()
    assert all(word.split() == [word] for word in sentence.words)


@seeded
@given(texts)
def test_one_sentence_gives_its_text_back(text):
    sentence = split_words(text)
    assert rejoin([sentence]) == text
    check_words(sentence, text)


@seeded
@given(texts)
def test_sentences_give_the_text_back(text):
    sentences = list(split_text([text]))
    assert rejoin(sentences) == (text if text.strip() else "")
    assert not any(sentence.space_before for sentence in sentences[1:])
    for sentence in sentences:
        assert sentence.words == split_words(sentence.text).words != []
        check_words(sentence, text)


@seeded
@given(texts, st.lists(st.integers(0, 60)))
def test_cuts_do_not_matter(text, cuts):
    pieces = [text[start:end] for start, end in pairwise([0, *sorted(cuts), None])]
    assert list(split_text(pieces)) == list(split_text([text])) == list(split_text(iter(text)))


@seeded
@given(texts)
def test_composed_and_decomposed_text_split_alike(text):
    def split(form):
        sentences = split_text([unicodedata.normalize(form, text)])
        return [[unicodedata.normalize("NFC", word) for word in each.words] for each in sentences]

    assert split("NFD") == split("NFC")


@pytest.mark.parametrize("text", ["", " ", "\r\n\r\n\t"])
def test_blank_text_has_no_words_and_no_sentences(text):
    assert split_words(text).words == []
    assert list(split_text([text])) == []


def test_one_sentence_is_never_split():
    assert len(split_words("Stop.\n\n" * MAX_WORDS).words) == 2 * MAX_WORDS


@pytest.mark.parametrize(
    ("count", "lengths"), [(MAX_WORDS, [MAX_WORDS]), (MAX_WORDS + 5, [MAX_WORDS, 6])]
)
def test_a_long_sentence_is_split_at_the_limit(count, lengths):
    sentences = split_text(["and " * (count - 1), "etc."])
    assert [len(sentence.words) for sentence in sentences] == lengths


def test_a_long_word_is_cut_at_the_same_places_however_it_arrives():
    text = "a" * (2 * LONGEST_RUN + 1)
    [sentence] = split_text(iter(text))
    assert [len(word) for word in sentence.words] == [LONGEST_RUN, LONGEST_RUN, 1]
    assert [sentence] == list(split_text([text]))


@pytest.mark.parametrize("piece", ["word ", "a" * 5000, "a,b;", "好。"], ids=lambda text: text[:4])
def test_endless_text_gives_sentences(piece):
    for sentence in islice(split_text(repeat(piece)), 2):
        assert 0 < len(sentence.words) <= MAX_WORDS


@pytest.mark.parametrize("start", ["It ends. Then ", "It ends.\n\nT"])
def test_a_sentence_comes_as_soon_as_it_is_certain(start):
    pieces = iter([start, "not needed yet"])
    assert next(split_text(pieces)).text == "It ends."
    assert list(pieces) == ["not needed yet"]


def test_scores_on_the_english_web_treebank(monkeypatch):
    path = Path(os.environ.get("JMT_DATA", "")) / "ud-english-ewt" / "en_ewt-ud-dev.conllu"
    if not path.is_file():
        pytest.skip("needs ud-english-ewt in $JMT_DATA")
    folder = Path(__file__).parents[2] / "benchmarks"
    monkeypatch.syspath_prepend(folder)
    benchmark = runpy.run_path(str(folder / "tokenization.py"))
    scores = benchmark["score"](path, benchmark["split_only"], ["Words", "Sentences"])
    assert scores["words_f1"] >= 0.99
    assert scores["sentences_f1"] >= 0.86
