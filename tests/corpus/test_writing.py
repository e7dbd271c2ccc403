import io
import json
import re
from functools import cache

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from udtools.validator import Validator

from jmt.corpus.reading import read_input
from jmt.corpus.sentence import Pair, Sentence
from jmt.corpus.tokenizer import split_text, split_words
from jmt.corpus.writing import pair_to_conllu, to_conllu, to_json, to_jsonl

COLUMNS = {"upos": "upos", "pos": "xpos"}
SOURCE = """\
# newdoc
# mood = old
1-2\tZoë's\t_\t_\t_\t_\t_\t_\t_\tSpaceAfter=No
1\tZoë\tZoë\tPROPN\tNNP\t_\t2\tnsubj\t2:nsubj\tChunk=O|Note=a b\textra
2\t's\tbe\tAUX\tVBZ\tTense=Pres\t0\troot\t0:root\t_
2.1\tin\t_\t_\t_\t_\t_\t_\t2:advmod\t_

"""
AWKWARD = (
    "ae.!#_|\\= \t\r\n\x00\x1c\x85\xa0\u2028\u0301\u0338\u0323\u1100\u1161\u212b\ud800\ufffd。😀"
)
texts = st.text(AWKWARD) | st.text()
seeded = settings(derandomize=True, deadline=None, max_examples=150)


def annotated(sentence):
    length = len(sentence.words)
    sentence.tags = {"upos": ["X"] * length, "pos": ["a b"] * length, "chunk": ["B-|"] * length}
    sentence.heads = list(range(length))
    sentence.relations = ["dep" if head else "root" for head in sentence.heads]
    return sentence


@cache
def validator_and_report():
    """Made once, since a validator first loads the rules of every language."""
    report = io.StringIO()
    return Validator(lang="ud", level=2, output=report), report


def assert_valid(conllu):
    validator, report = validator_and_report()
    report.seek(0)
    report.truncate()
    state = validator.validate_file_handle(io.StringIO(conllu))
    assert state.passed(), report.getvalue()


def unescape(value):
    named = {"s": " ", "t": "\t", "n": "\n", "r": "\r", "p": "|", "\\": "\\"}
    return re.sub(
        r"\\(u.{4}|U.{8}|.)", lambda found: named.get(found[1]) or chr(int(found[1][1:], 16)), value
    )


def recover_text(conllu):
    text = ""
    for row in (line.split("\t") for line in conllu.splitlines() if line[:1].isdigit()):
        notes = dict(note.split("=", 1) for note in row[9].split("|"))
        text += unescape(notes.get("SpacesBefore", ""))
        text += unescape(notes["Original"]) if "Original" in notes else row[1]
        text += "" if "SpaceAfter" in notes else unescape(notes.get("SpacesAfter", " "))
    return text


def test_raw_text_as_conllu():
    sentence = split_words(" Hi,  you\n")
    sentence.tags = {"pos": ["UH", ",", "PRP"], "named_entity": ["O", "O", "B-PER"]}
    sentence.labels = {"mood": "glad"}
    assert to_conllu(sentence, 7, COLUMNS) == (
        "# sent_id = 7\n# text = Hi, you\n# mood = glad\n"
        "1\tHi\t_\t_\tUH\t_\t_\t_\t_\tNamedEntity=O|SpacesBefore=\\s|SpaceAfter=No\n"
        "2\t,\t_\t_\t,\t_\t_\t_\t_\tNamedEntity=O|SpacesAfter=\\s\\s\n"
        "3\tyou\t_\t_\tPRP\t_\t_\t_\t_\tNamedEntity=B-PER|SpacesAfter=\\n\n\n"
    )


@seeded
@given(texts.filter(str.strip))
@example("cafe\u0301 =\u0338 \u1100\u1161")
def test_any_text_gives_valid_conllu_from_which_it_is_recovered(text):
    sentences = enumerate(map(annotated, split_text([text])), start=1)
    conllu = "".join(to_conllu(sentence, number, COLUMNS) for number, sentence in sentences)
    assert_valid(conllu)
    assert recover_text(conllu.encode().decode()) == text


def test_words_that_normalisation_would_merge():
    sentence = Sentence(["e", "\u0301"], text="e\u0301", offsets=[(0, 1), (1, 2)])
    conllu = to_conllu(annotated(sentence), 1, COLUMNS)
    assert_valid(conllu)
    assert recover_text(conllu) == "e\u0301"


@seeded
@given(st.lists(texts, min_size=1, max_size=5))
def test_any_words_give_valid_conllu(words):
    conllu = to_conllu(annotated(Sentence(words)), 1, COLUMNS)
    assert_valid(conllu)
    assert recover_text(conllu) == "".join(f"{word} " for word in words)


def test_what_was_not_predicted_comes_back_unchanged(write):
    (sentence,) = read_input(write("a.conllu", SOURCE))
    assert to_conllu(sentence, 1, COLUMNS) == SOURCE
    sentence.tags = {"pos": ["NN", "POS"], "chunk": ["B-NP", "I-NP"]}
    sentence.heads, sentence.relations, sentence.labels = [0, 1], ["root", "case"], {"mood": "new"}
    assert to_conllu(sentence, 1, COLUMNS) == (
        SOURCE.replace("old", "new")
        .replace("NNP\t_\t2\tnsubj", "NN\t_\t0\troot")
        .replace("Chunk=O|Note=a b", "Note=a b|Chunk=B-NP")
        .replace(
            "VBZ\tTense=Pres\t0\troot\t0:root\t_", "POS\tTense=Pres\t1\tcase\t0:root\tChunk=I-NP"
        )
    )


def test_ids_and_words_get_the_other_columns(write):
    (sentence,) = read_input(write("a.conllu", "1\tGo\n"))
    sentence.tags = {"upos": ["VERB"]}
    assert to_conllu(sentence, 1, COLUMNS) == "1\tGo\t_\tVERB\t_\t_\t_\t_\t_\t_\n\n"


def test_an_empty_sentence():
    assert to_conllu(split_words(" "), 1, COLUMNS) == ""
    assert to_json(Sentence([])) == {"words": [], "tags": {}}


def test_pairs():
    first, second = (annotated(split_words(text)) for text in ("Dogs run", "Dogs move"))
    pair = Pair(first, second, scores={"relatedness": 4.25}, labels={"entailment": "YES"})
    conllu = pair_to_conllu(pair, 3, COLUMNS)
    assert_valid(conllu)
    assert re.findall("sent_id = (.*)", conllu) == ["3a", "3b"]
    assert conllu.count("# relatedness = 4.25\n# entailment = YES\n") == 2
    assert json.loads(to_jsonl(pair)) == {
        "first": to_json(first),
        "second": to_json(second),
        "scores": {"relatedness": 4.25},
        "labels": {"entailment": "YES"},
    }


def test_everything_known_about_a_sentence_as_json():
    sentence = split_words("Go\n")
    sentence.tags = {"pos": ["VB"], "chunk": ["B-VP"]}
    sentence.heads, sentence.relations = [0], ["root"]
    sentence.confidences = {"pos": [np.float32(0.98765)], "heads": [1.0]}
    sentence.labels, sentence.probabilities = {"mood": "firm"}, {"mood": {"firm": np.float32(0.75)}}
    sentence.vector = np.array([0.5, -1], dtype=np.float32)
    assert json.loads(json.dumps(to_json(sentence))) == {
        "words": ["Go"],
        "tags": {"pos": ["VB"], "chunk": ["B-VP"]},
        "heads": [0],
        "relations": ["root"],
        "spans": {"chunk": [{"label": "VP", "start": 0, "end": 1}]},
        "confidences": {"pos": [pytest.approx(0.98765, abs=0.00006)], "heads": [1.0]},
        "text": "Go",
        "offsets": [[0, 2]],
        "space_after": "\n",
        "vector": [0.5, -1.0],
        "labels": {"mood": "firm"},
        "probabilities": {"mood": {"firm": 0.75}},
    }


def test_confidences_have_four_places():
    sentence = Sentence(["a", "b"], confidences={"pos": [0.123449, 0.99996]})
    assert '"confidences":{"pos":[0.1234,1.0]}' in to_jsonl(sentence)


@seeded
@given(texts)
def test_any_text_is_one_line_of_json(text):
    sentence = annotated(split_words(text))
    line = to_jsonl(sentence)
    assert line.splitlines() == [line.removesuffix("\n")]
    assert json.loads(line.encode()) == to_json(sentence)
