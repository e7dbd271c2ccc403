import pytest

from jmt.corpus.sentence import Pair, Sentence


@pytest.fixture
def sentence() -> Sentence:
    return Sentence(
        ["The", "old", "dog", "barks"],
        tags={"pos": ["DT", "JJ", "NN", "VBZ"], "chunk": ["B-NP", "I-NP", "I-NP", "B-VP"]},
        heads=[3, 3, 4, 0],
        relations=["det", "amod", "nsubj", "root"],
        confidences={
            "pos": [0.99, 0.5, 0.9, 0.8],
            "chunk": [0.9, 0.8, 0.7, 0.6],
            "heads": [1.0, 1.0, 0.75, 1.0],
            "relations": [1.0, 1.0, 0.25, 1.0],
        },
    )


@pytest.fixture
def pair(sentence: Sentence) -> Pair:
    return Pair(
        sentence,
        Sentence(["Silence"]),
        scores={"relatedness": 2.25},
        labels={"entailment": "no"},
        probabilities={
            "relatedness": {"1": 0.0, "2": 0.75, "3": 0.25},
            "entailment": {"yes": 0.1, "no": 0.9},
        },
    )


@pytest.fixture
def unruly_pair() -> Pair:
    """Markup, an escape sequence and half a surrogate pair wherever a user's text can be."""
    text = '<script>&"\x1b[2J\n\ud800'
    sentence = Sentence([text], {text: [text], "span": [f"B-{text}"]}, [0], [text])
    return Pair(sentence, sentence, {text: 1.0}, {text: text}, {text: {text: 1.0}})
