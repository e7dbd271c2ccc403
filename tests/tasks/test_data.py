import pytest

from jmt.corpus.sentence import Pair, Sentence
from jmt.errors import UserError
from jmt.tasks.data import Splits, count_overlaps, read_splits
from jmt.tasks.registry import task_settings


def tagged(numbers, task):
    return [Sentence([f"word{number}"], {task: ["X"]}) for number in numbers]


def split(name, examples, **more):
    return read_splits(name, task_settings(name, {"type": "tagging", "train": examples, **more}))


def words(examples):
    return {example.words[0] for example in examples}


def test_without_dev_a_part_of_train_is_held_out():
    train, dev, test = split("pos", tagged(range(100), "pos"), holdout=0.2)
    assert (len(train), len(dev), test) == (80, 20, [])
    assert not words(train) & words(dev)


def test_tasks_on_the_same_sentences_hold_out_the_same_ones():
    pos, ner = split("pos", tagged(range(50), "pos")), split("ner", tagged(range(50)[::-1], "ner"))
    assert words(pos.dev) == words(ner.dev)


def test_copies_of_a_sentence_stay_on_one_side():
    train, dev, _ = split("pos", tagged([*range(15)] * 3, "pos"))
    assert not words(train) & words(dev)


def test_given_splits_are_kept_even_if_they_overlap():
    examples = tagged(range(5), "pos")
    assert split("pos", examples, dev=examples[:2]) == (examples, examples[:2], [])


def test_pairs_overlap_as_pairs():
    a, b, c = tagged(range(3), "pos")
    data = {
        "pos": Splits([a, b], [], [c]),
        "chunk": Splits([c], [], [a, b, c]),
        "relatedness": Splits([Pair(a, b)], [], [Pair(a, c)]),
        "entailment": Splits([Pair(c, a)], [], [Pair(a, b), Pair(b, a)]),
    }
    expected = {("pos", "chunk"): 1, ("chunk", "pos"): 2, ("entailment", "relatedness"): 1}
    assert count_overlaps(data) == expected


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({}, "^tasks.pos.type: this key is required"),
        ({"type": "taging"}, "^tasks.pos.type: .*'tagging'"),
        ({"type": "tagging"}, "^tasks.pos: give 'train'"),
        ({"type": "tagging", "colunm": 2}, "^tasks.pos.colunm: unknown key"),
        ({"type": "tagging", "arc_width": 2}, "^tasks.pos.arc_width: unknown key"),
        ({"type": "tagging", "decoder": "eisner"}, "^tasks.pos.decoder: .*'crf'"),
        ({"type": "tagging", "hidden": [0]}, "^tasks.pos.hidden"),
    ],
)
def test_a_wrong_task_names_its_key(values, message):
    with pytest.raises(UserError, match=message):
        read_splits("pos", task_settings("pos", values))
