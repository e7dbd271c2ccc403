import pytest
import torch

from jmt.config.training import Pace
from jmt.features.topology import Part
from jmt.training.anchor import Anchor
from jmt.training.schedule import Lesson
from jmt.training.trainer import Trainer


class DenseAnchor:
    """Pulls every row of every anchored parameter at every step, as the formula says."""

    def __init__(self, network, tasks, delta, _head_delta, _origins):
        parameters = network.parameters_of(network.blueprint.topology.anchored(*tasks))
        self.snapshots = {parameter: parameter.detach().clone() for parameter in parameters}
        self.delta = delta

    def prepare(self, rows):
        pass

    def pull(self, rate):
        for parameter, snapshot in self.snapshots.items():
            parameter.data -= min(rate * self.delta, 1) * (parameter.data - snapshot)

    def release(self):
        pass


@pytest.mark.parametrize(("optimizer", "delta"), [("sgd", 2), ("adamw", 2), ("sgd", 15)])
def test_the_lazy_pull_equals_a_dense_one(paper_config, build, data, optimizer, delta):
    config = paper_config(f"training.optimizer={optimizer}", "embeddings.words.word_dropout=2")
    examples, results = data["chunk"].train, []
    lesson = Lesson(["chunk"], examples, Pace())
    for anchor_type in (Anchor, DenseAnchor):
        network = build(config, stirred=True).train()
        (table,) = network.parameters_of([Part("embeddings", "characters")])
        start = table.detach().clone()
        trainer = Trainer(network, {}, config.training)
        anchor = anchor_type(network, ["chunk"], delta, delta, {})
        for index, rate in [(0, 0.1), (1, 0.05), (2, 0.1), (0, 0.02), (3, 0.1), (1, 0.03)]:
            trainer.step(lesson, examples[2 * index : 2 * index + 2], anchor, rate)
        anchor.release()
        assert (table - start).abs().max() > 1e-4
        results.append(network.state_dict())
    torch.testing.assert_close(*results, rtol=0, atol=2e-5)
