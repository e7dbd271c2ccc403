"""Models that label frames, with heads and features from their own tasks or from the caller."""

import pickle
from dataclasses import replace

import pytest
from fastapi.testclient import TestClient

import jmt
from jmt.corpus.sentence import Frame, Sentence
from jmt.corpus.writing import to_json
from jmt.errors import UserError
from jmt.inference.evaluation import evaluate
from jmt.inference.server import create_app
from jmt.tasks.data import read_split
from jmt.tasks.registry import task_settings

WORDS, TAGS = ["owls", "help", "mice"], ["NOUN", "VERB", "NOUN"]
GIVEN = {"words": WORDS, "features": {"tag": TAGS}, "frames": {"roles": [{"heads": [2, 2, 2]}]}}


@pytest.fixture(scope="module")
def supplied(supplied_folder):
    return jmt.load(supplied_folder, threads=1)


@pytest.fixture(scope="module")
def given(given_folder):
    return jmt.load(given_folder, threads=1)


def roles(sentences):
    return [sentence.frames["roles"] for sentence in sentences]


@pytest.mark.parametrize("backend", ["onnx", "torch"])
def test_it_learns_labels_that_depend_on_the_given_head(given_folder, toy, backend):
    assert roles(jmt.load(given_folder, backend=backend).annotate(toy)) == roles(toy)


def test_from_words_alone_a_tagger_gives_predicates_and_a_parser_heads(supplied, toy):
    found = list(supplied.annotate(sentence.words for sentence in toy))
    assert roles(found) == roles(toy)
    assert [each.frames["links"] for each in found] == [
        [Frame(each.heads, each.relations)] for each in toy
    ]
    assert [next(supplied.annotate([each.words])) for each in toy[:5]] == found[:5]


def test_a_task_brings_only_its_suppliers_along(supplied):
    (sentence,) = supplied.annotate([WORDS], ["roles"], vectors=True)
    assert (set(sentence.tags), list(sentence.frames)) == ({"upos", "predicates"}, ["roles"])
    assert sentence.heads is None and sentence.vector is not None


def test_a_supplied_feature_is_the_predicted_one(supplied):
    plain, misled = supplied.annotate([WORDS, {"words": WORDS, "features": {"tag": ["X"] * 3}}])
    assert misled.frames["roles"][0].confidences == plain.frames["roles"][0].confidences


def test_a_dict_gives_features_and_heads(given):
    (found,) = given.annotate([GIVEN])
    assert found.frames == {"roles": [Frame([2, 2, 2], ["A0", "O", "A2"])]}
    assert found.features == {"tag": TAGS}


def test_given_heads_win_and_given_labels_are_neither_read_nor_changed(supplied):
    frames = {"roles": [Frame([3, 3, 3], ["gold"] * 3)], "upos": [Frame([1, 1, 1])]}
    (found,) = supplied.annotate([Sentence(WORDS, frames=frames)], ["roles"])
    assert list(found.frames) == ["roles"] and found.frames["roles"][0].predicate == 3
    assert "gold" not in found.frames["roles"][0].labels
    assert frames["roles"][0].labels == ["gold"] * 3


def test_no_words_or_no_predicate_give_no_frames(supplied, given):
    assert roles(supplied.annotate([[]])) == [[]]
    assert roles(given.annotate([[], GIVEN | {"frames": {"roles": []}}])) == [[], []]


def test_a_model_that_has_run_travels(supplied):
    expected = supplied("owls help mice")
    assert pickle.loads(pickle.dumps(supplied))("owls help mice") == expected


@pytest.mark.parametrize(
    ("changes", "tasks", "message"),
    [
        ({"features": {}}, None, r"features\['tag'\]"),
        ({"features": {"tag": TAGS * 2}}, None, r"features\['tag'\]"),
        ({"features": {"tag": TAGS * 2}}, ["upos"], r"features\['tag'\]"),
        ({"features": TAGS}, None, "features must be a dict"),
        ({"frames": {}}, None, r"no heads_from.*frames\['roles'\]"),
        ({"frames": {"roles": [[2, 2, 2]]}}, None, "dicts with heads"),
        ({"frames": {"roles": [{"heads": [2, 2]}]}}, None, "one head per word"),
        ({"frames": {"roles": [{"heads": [2, 2, 4]}]}}, None, "from 0 to 3"),
    ],
)
def test_what_is_missing_is_named(given, changes, tasks, message):
    with pytest.raises(UserError, match=f"^sentence 2: .*{message}"):
        list(given.annotate([GIVEN, GIVEN | changes], tasks))


def test_frames_may_be_training_data_in_memory(toy):
    def read(*items):
        settings = task_settings("roles", {"type": "dual", "train": list(items)})
        return read_split("roles", settings, "train")

    assert roles(read(toy[0], to_json(toy[1]))) == roles(toy[:2])
    with pytest.raises(UserError, match=r"^tasks.roles.train\[1\]: .*one label per word"):
        read(toy[0], GIVEN)


def test_the_server_gives_frames_and_says_what_it_cannot_take(supplied, given):
    answer = TestClient(create_app(supplied)).post("/annotate", json={"sentences": [WORDS]})
    assert answer.json() == {"sentences": [to_json(*supplied.annotate([WORDS]))]}
    assert answer.json()["sentences"][0]["frames"]["roles"][0]["labels"] == ["A0", "O", "A2"]

    client = TestClient(create_app(given))
    refused = client.post("/annotate", json={"sentences": [WORDS]})
    assert refused.status_code == 422
    assert "roles" in refused.json()["detail"] and "takes only words" in refused.json()["detail"]
    assert client.post("/annotate", json={"text": "owls", "tasks": ["upos"]}).status_code == 200


def test_tasks_on_the_same_words_are_predicted_together(supplied, toy, monkeypatch):
    calls, annotate = [], supplied.annotate

    def recording(sentences, tasks):
        calls.append(tasks)
        return annotate(sentences, tasks)

    spoiled = [replace(each, tags={"upos": ["NOUN"] * len(each.words)}) for each in toy]
    gold = {"upos": spoiled, "predicates": toy[:5], "roles": toy, "dependency": toy}
    alone = {name: evaluate(supplied, {name: gold[name]})[name].scores for name in gold}
    monkeypatch.setattr(supplied, "annotate", recording)
    scores = {name: result.scores for name, result in evaluate(supplied, gold).items()}
    assert calls == [["upos", "dependency"], ["predicates"], ["roles"]]
    assert list(scores.items()) == list(alone.items())
    assert scores["upos"]["accuracy"] == pytest.approx(2 / 3)
