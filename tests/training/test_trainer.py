import copy

import pytest
import torch

from jmt.config.loading import load_config
from jmt.features.topology import Part
from jmt.training import trainer as trainer_module
from jmt.training.anchor import Anchor
from jmt.training.optimizer import Optimizer
from jmt.training.preparation import own_lessons, prepare
from jmt.training.trainer import Trainer

TASKS = ["pos", "chunk", "dependency", "relatedness", "entailment"]
ONLY_TAGGERS = [f"tasks.{name}=null" for name in TASKS[2:]]
FREE = {
    "pos": ("layers/pos", "heads/pos"),
    "chunk": ("layers/chunk", "heads/chunk", "labels/pos"),
    "dependency": ("layers/dependency", "heads/dependency", "labels/chunk"),
    "relatedness": ("layers/relatedness", "heads/relatedness"),
    "entailment": ("layers/entailment", "heads/entailment", "labels/relatedness"),
}
"""What the paper trains in each pass without anchoring it."""


@pytest.fixture
def make_trainer(build, data):
    def make_trainer(config, size=6, stirred=False):
        network = build(config, stirred)
        few = {name: data[name]._replace(train=data[name].train[:size]) for name in config.tasks}
        return Trainer(network, own_lessons(network.blueprint, few), config.training)

    return make_trainer


def weights(network):
    return {name: parameter.detach().clone() for name, parameter in network.named_parameters()}


def norm(tensors):
    return torch.cat([tensor.flatten() for tensor in tensors]).norm().item()


def mean_gradients(network, task, examples):
    """Dense, without dropout, and for each sentence or pair."""
    twin = copy.deepcopy(network, {id(network.blueprint): network.blueprint}).eval()
    batch = twin.tensors(twin.blueprint.featurize(examples))
    targets = twin.tensors(twin.blueprint.tasks[task].targets(examples))
    (twin.losses(batch, {task: targets})[task] / len(examples)).backward()
    return {name: value.grad for name, value in twin.named_parameters() if value.grad is not None}


@pytest.mark.parametrize(("task", "clip"), [*zip(TASKS, [1, 2, 3, 3, 3], strict=True)])
@pytest.mark.parametrize("weight", [1e-3, 1e3], ids=["unclipped", "clipped"])
def test_sgd_steps_follow_the_papers_formula(paper_config, make_trainer, task, clip, weight):
    # Stronger than the paper's, so that each term stands well above rounding.
    rate, decays, deltas = 0.1, {"layers": 0.002, "heads": 0.005}, {"heads": 0.02, "other": 0.01}
    changes = "training={weight_decay: 0.002, head_weight_decay: 0.005}"
    config = paper_config(changes, f"tasks.{task}.weight={weight}")
    trainer = make_trainer(config, stirred=True)
    network, lesson = trainer.network, trainer.lessons[task]
    examples = lesson.examples
    snapshot = weights(network)
    anchor = Anchor(network, [task], deltas["other"], deltas["heads"], {})

    for _ in range(3):
        expected, gradients = weights(network), mean_gradients(network, task, examples)
        size = weight * norm(gradients.values())
        assert (size > clip) == (weight > 1)
        for name, gradient in gradients.items():
            kind, now = name.partition("/")[0], expected[name]
            update = weight * gradient * min(1, clip / size)
            if now.dim() == 2:
                update += decays.get(kind, 0) * now
            if not name.startswith(FREE[task]):
                update += deltas.get(kind, deltas["other"]) * (now - snapshot[name])
            expected[name] = now - rate * update
        trainer.step(lesson, examples, anchor, rate)
        torch.testing.assert_close(weights(network), expected, rtol=0, atol=1e-6)


def test_rmsprop_steps_are_torchs_with_a_corrected_mean(paper_config, make_trainer):
    changes = "training={optimizer: rmsprop, weight_decay: 0, head_weight_decay: 0}"
    steady = ["embeddings.words.word_dropout=0", "encoder.input_dropout=0", "tasks.pos.dropout=0"]
    config = paper_config(*ONLY_TAGGERS, *steady, changes, "tasks.pos.weight=0.001")
    trainer = make_trainer(config, stirred=True)
    network, lesson = trainer.network.train(), trainer.lessons["pos"]
    expected = weights(network)
    oracle = torch.optim.RMSprop(expected.values(), alpha=0.99, eps=1e-12)
    for step in (1, 2, 3):
        for name, gradient in mean_gradients(network, "pos", lesson.examples).items():
            expected[name].grad = 0.001 * gradient
        correction = (1 - 0.99**step) ** 0.5
        oracle.param_groups[0].update(lr=0.01 * correction, eps=1e-8 * correction)
        oracle.step()
        trainer.step(lesson, lesson.examples, Anchor(network, ["pos"], 0, 0, {}), 0.01)
    for name, now in weights(network).items():
        if not name.endswith(".table"):
            torch.testing.assert_close(now, expected[name], rtol=0, atol=2e-4)


def test_the_papers_config_has_its_settings():
    config = load_config("paper")
    training = config.training
    assert (training.weight_decay, training.head_weight_decay) == (1e-6, 1e-5)
    assert (training.delta, training.head_delta, training.select) == (1e-3, 1e-2, "dependency")
    sizes = [task.get("batch_size", training.batch_size) for task in config.tasks.values()]
    assert sizes == [25, 25, 15, 25, 25]


def test_the_clip_counts_bilstms(paper_config, make_trainer):
    changes = ["encoder.depth=3", "tasks.pos.weight=1000", *ONLY_TAGGERS]
    trainer = make_trainer(paper_config(*changes), stirred=True)
    before = weights(trainer.network)
    lesson = trainer.lessons["pos"]
    trainer.step(lesson, lesson.examples, Anchor(trainer.network, ["pos"], 0, 0, {}), rate=1)
    moves = [now - before[name] for name, now in weights(trainer.network).items()]
    assert norm(moves) == pytest.approx(3, rel=1e-3)


def test_each_snapshot_is_what_the_pass_before_left(paper_config, make_trainer, monkeypatch):
    events = []

    class Watched(Anchor):
        def __init__(self, network, tasks, *strengths):
            events.append((f"start {tasks[0]}", weights(network)))
            super().__init__(network, tasks, *strengths)

        def release(self):
            super().release()
            events.append(("end", weights(trainer.network)))

    monkeypatch.setattr(trainer_module, "Anchor", Watched)
    trainer = make_trainer(paper_config(), size=30)
    trainer.train_epoch(1)
    trainer.train_epoch(2)
    one_epoch = [event for task in TASKS for event in (f"start {task}", "end")]
    assert [event for event, _ in events] == 2 * one_epoch
    for (_, left), (_, taken) in zip(events[1:-1:2], events[2::2], strict=True):
        torch.testing.assert_close(taken, left, rtol=0, atol=0)


@pytest.mark.parametrize(("optimizer", "rate"), [("sgd", 0.1), ("adamw", 0.01)])
def test_a_larger_delta_means_less_drift(paper_config, make_trainer, optimizer, rate):
    lower = [Part("layers", "pos"), Part("heads", "pos")]
    changes = f"training={{optimizer: {optimizer}, learning_rate: {rate}, batch_size: 2}}"
    drifts = []
    for delta in (0, 0.1 / rate, 0.6 / rate):
        strengths = f"training={{delta: {delta}, head_delta: {delta}}}"
        trainer = make_trainer(paper_config(*ONLY_TAGGERS, changes, strengths), 24, stirred=True)
        network, before = trainer.network, {}

        def note_tagging_pass(task, _, network=network, before=before):
            if task == "pos":
                before.update((value, value.detach().clone()) for value in network.parameters())

        trainer.train_epoch(1, note_tagging_pass)
        moves = [[now - before[now] for now in network.parameters_of([part])] for part in lower]
        drifts.append(list(map(norm, moves)))
    for free, held, held_tight in zip(*drifts, strict=True):
        assert free > held > held_tight > 0


def test_the_running_average_trails_the_network(paper_config, make_trainer):
    trainer = make_trainer(paper_config(*ONLY_TAGGERS, "training.averaging=0.9"), stirred=True)
    start = weights(trainer.network)
    trainer.train_epoch(20)
    moved, averaged = (
        norm(now - start[name] for name, now in weights(network).items())
        for network in (trainer.network, trainer.result)
    )
    assert 0 < averaged < moved


@pytest.mark.parametrize("precision", ["float32", "bfloat16"])
def test_every_task_learns(tiny_config, make_trainer, precision):
    changes = [f"training.precision={precision}", "tasks.chunk.decoder=crf"]
    trainer = make_trainer(load_config(tiny_config, changes), size=4)
    trainer.network.train()
    for task, lesson in trainer.lessons.items():
        anchor = Anchor(trainer.network, [task], 0, 0, {})
        first, *_, last = (trainer.step(lesson, lesson.examples, anchor, 0.01) for _ in range(20))
        assert last < 0.99 * first, task


@pytest.mark.parametrize(("units", "share"), [(500, 1), (2000, 0.25)])
def test_a_head_with_many_inputs_takes_smaller_steps(quick_config, units, share):
    values = quick_config(head_weight_decay=0)
    values["encoder"] = {"type": "projection", "units": units}
    config = load_config(values | {"tasks": {"pos": values["tasks"]["pos"]}})
    network = prepare(config, None).network
    output = network.head("pos").classifier.output
    for parameter in output.parameters():
        parameter.grad = torch.ones_like(parameter)
    Optimizer(network, config.training).step(0.01)
    torch.testing.assert_close(output.weight, torch.full_like(output.weight, -0.01 * share))
    torch.testing.assert_close(output.bias, torch.full_like(output.bias, -0.01))
