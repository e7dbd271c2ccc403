from collections import Counter
from functools import partial

import numpy as np
import pytest

from jmt.config.loading import load_config
from jmt.config.training import Pace, Training
from jmt.corpus.sentence import Sentence
from jmt.training.schedule import Lesson, learning_rate, plan_epoch


def plan(size, epoch=1, task=None, last=None, **training):
    """Passes of the tasks a, b and c, with each example as its number."""
    examples = [Sentence([str(number)] * (1 + number % 20)) for number in range(size)]
    paces = {
        "a": Pace(**(task or {})),
        "b": Pace(**(task or {})),
        "c": Pace(**(last or task or {})),
    }
    lessons = {name: Lesson([name], examples, pace) for name, pace in paces.items()}
    passes = plan_epoch(Training(**training), lessons, epoch)
    return [
        (name, [[int(example.words[0]) for example in batch] for batch in batches])
        for name, batches in passes
    ]


def drawn(passes, task):
    batches = [batch for name, batches in passes if name == task for batch in batches]
    return Counter(number for batch in batches for number in batch)


@pytest.mark.parametrize("size", [1, 2, 3, 500])
@pytest.mark.parametrize(
    "training",
    [{}, {"rounds": 1, "batch_size": 7}, {"schedule": "random_order"}, {"schedule": "shards"}],
)
def test_each_example_comes_once_per_epoch(size, training):
    passes = plan(size, **training)
    assert [drawn(passes, task) for task in "abc"] == 3 * [Counter(range(size))]


@pytest.mark.parametrize(("share", "counts"), [(0.5, {1: 50}), (2.5, {2: 50, 3: 50})])
def test_a_task_may_take_more_or_less_than_one_pass(share, counts):
    assert Counter(drawn(plan(100, task={"passes": share}), "a").values()) == counts


def test_each_round_climbs_from_the_lowest_task():
    assert "".join(name for name, _ in plan(100, rounds=3, batch_size=5)) == "abcabcabc"


def test_a_random_order_is_drawn_anew_each_epoch():
    epochs = [plan(5, epoch, rounds=1, schedule="random_order") for epoch in range(1, 9)]
    assert len({"".join(name for name, _ in passes) for passes in epochs}) > 2


@pytest.mark.parametrize("schedule", ["random_order", "shards"])
def test_only_shards_let_a_task_run_ahead_of_the_others(schedule):
    order = [name for name, _ in plan(100, rounds=10, batch_size=5, schedule=schedule)]
    rounds = ["".join(order[start : start + 3]) for start in range(0, 30, 3)]
    assert Counter(order) == dict.fromkeys("abc", 10)
    assert len(set(rounds)) > 1
    assert all(set(each) == set("abc") for each in rounds) == (schedule == "random_order")


def test_sampled_tasks_are_drawn_by_their_passes():
    passes = plan(600, last={"passes": 2}, batch_size=1, schedule="sampled")
    assert [len(batches) for _, batches in passes] == [1] * 2400
    steps = Counter(name for name, _ in passes)
    assert [steps[task] for task in "abc"] == pytest.approx([600, 600, 1200], rel=0.15)
    assert len(drawn(passes, "a")) == min(steps["a"], 600)


@pytest.mark.parametrize("schedule", ["successive", "random_order", "shards", "sampled"])
def test_a_plan_depends_on_the_seed_and_the_epoch_alone(schedule):
    own = partial(plan, 200, schedule=schedule)
    assert own() == own()
    assert own(epoch=2) != own() != own(seed=77)


def test_a_tasks_batch_size_comes_before_the_general_one():
    passes = plan(90, task={"batch_size": 15}, batch_size=25, batch_words=5000)
    assert {len(batch) for _, batches in passes for batch in batches} == {15}


@pytest.mark.parametrize("epoch", [1, 2, 11])
def test_the_papers_rate_is_constant_within_an_epoch(epoch):
    training = load_config("paper").training
    rates = [learning_rate(training, epoch - 1 + share) for share in (0.001, 0.999)]
    assert rates == pytest.approx(2 * [1 / (1 + 0.3 * (epoch - 1))])


def test_the_linear_rate_rises_to_its_peak_and_falls_to_zero():
    training = Training(decay="linear", epochs=10, learning_rate=0.5)
    rates = np.array([learning_rate(training, done) for done in np.linspace(0, 10, 1001)])
    assert (rates.min(), rates.max(), rates[-1]) == pytest.approx((0, 0.5, 0), abs=0.005)
    assert np.ptp(np.diff(rates[300:])) < 1e-9
