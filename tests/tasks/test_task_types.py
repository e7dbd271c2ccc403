"""The way from each type's examples to targets, and from scores back to examples."""

import numpy as np
import pytest

from jmt.corpus.sentence import NO_HEAD, Sentence
from jmt.errors import UserError
from jmt.tasks.base import IGNORED
from jmt.tasks.registry import TASK_TYPES, task_settings


def learn(kind, examples, **settings):
    checked = task_settings("task", {"type": kind, **settings})
    return TASK_TYPES[kind].from_examples("task", checked, examples)


def scored(*scores):
    return [Sentence(["word"], scores={"task": score}) for score in scores]


def tagged(tags):
    return Sentence(["word"] * len(tags), {"task": tags})


def log_softmax(scores):
    return (scores - np.log(np.exp(scores).sum(-1, keepdims=True))).astype(np.float32)


def test_the_kl_target_is_the_papers():
    task = learn("similarity", scored(1.2, 4.9))
    targets = task.targets(scored(3.6, 1, 5))["distribution"]
    expected = [[0, 0, 0.4, 0.6, 0], [1, 0, 0, 0, 0], [0, 0, 0, 0, 1]]
    np.testing.assert_allclose(targets, expected, atol=1e-6)


@pytest.mark.parametrize("scores", [(1, 3.6, 5), (0, 0.33, 1), (-2.5, 17, 100), (3, 3)], ids=str)
def test_a_scores_target_decodes_to_that_score(scores):
    task, blanks = learn("similarity", scored(*scores)), scored(*[None] * len(scores))
    targets = task.targets(scored(*scores))["distribution"]
    task.decode({"scores": np.log(targets + 1e-30)}, np.ones(len(scores)), blanks, None)
    assert [blank.scores["task"] for blank in blanks] == pytest.approx(scores, abs=1e-4)


def test_scores_outside_the_given_range_are_refused():
    with pytest.raises(UserError, match=r"^tasks\.task\.score_range"):
        learn("similarity", scored(0, 3), score_range=[1, 5])


@pytest.mark.parametrize(
    "tags", ["B-X I-X B-X O B-Y", "I-X I-X B-X O I-Y", "B-X E-X S-X O S-Y", "B-X L-X U-X O U-Y"]
)
@pytest.mark.parametrize("decoder", ["greedy", "constrained"])
def test_any_span_scheme_is_learned_as_iobes_and_comes_out_as_iob2(tags, decoder):
    gold, blank = tagged(tags.split()), Sentence(["word"] * 5)
    task = learn("tagging", [gold], decoder=decoder)
    targets = task.targets([gold])["tags"]
    assert [task.labels[number] for number in targets[0]] == ["B-X", "E-X", "S-X", "O", "S-Y"]
    scores = log_softmax(9 * np.eye(len(task.labels))[targets])
    task.decode({"scores": scores}, np.array([5]), [blank], None)
    assert blank.tags["task"] == ["B-X", "I-X", "B-X", "O", "B-Y"]


def test_padding_and_missing_labels_are_no_targets():
    examples = [tagged(["A", "", "B"]), tagged(["B"])]
    targets = learn("tagging", examples).targets(examples)["tags"]
    assert targets.tolist() == [[0, IGNORED, 1], [1, IGNORED, IGNORED]]
    tree = [Sentence(["a", "b", "c"], heads=[0, NO_HEAD, 1], relations=["root", "obj", ""])]
    targets = learn("dependency", tree).targets(tree)
    assert targets["heads"].tolist() == [[0, IGNORED, 1]]
    assert targets["relations"][0, 1:].tolist() == [IGNORED, IGNORED]


@pytest.mark.parametrize("favourite", ["root", "obj"])
def test_root_is_exactly_on_the_root_whatever_the_scores(favourite):
    task = learn("dependency", [Sentence(["a", "b"], heads=[0, 1], relations=["root", "obj"])])
    arcs = log_softmax(np.random.default_rng(0).normal(size=(1, 6, 7)))
    relations = log_softmax(np.tile(9.0 * (np.array(task.labels) == favourite), (1, 6, 1)))
    blank = Sentence(["word"] * 6)
    task.decode({"scores": arcs, "states": None}, np.array([6]), [blank], lambda _: relations)
    assert blank.heads.count(0) == 1
    assert blank.relations == ["obj" if head else "root" for head in blank.heads]
