from itertools import pairwise, product

import pytest
import torch

from jmt.config.loading import load_config
from jmt.corpus.sentence import Pair, Sentence
from jmt.model.heads.base import HeadInputs, HeadSizes, Maxout
from jmt.model.heads.tagging import TaggingHead
from jmt.tasks.base import IGNORED
from jmt.tasks.tagging import Tagging, TaggingSettings

WIDTH = 10
"""Of the states of the shrunken paper model."""


def inputs_of(lengths, labels=()):
    torch.manual_seed(0)
    mask = torch.arange(max(lengths)) < torch.tensor(lengths)[:, None]
    return HeadInputs(torch.randn(*mask.shape, WIDTH), mask, [], list(labels))


def crf_head(tags):
    examples = [Sentence(["word"] * len(tags), {"task": tags})]
    task = Tagging.from_examples("task", TaggingSettings(type="tagging", decoder="crf"), examples)
    torch.manual_seed(0)
    head = TaggingHead(task, HeadSizes(WIDTH, 0, [], "word")).eval()
    for parameter in head.parameters():
        torch.nn.init.normal_(parameter)
    return task, head


def brute_force_loss(outputs, row, gold):
    def total(paths):
        scores = [
            outputs["start"][path[0]]
            + sum(outputs["scores"][row, place, tag] for place, tag in enumerate(path))
            + sum(outputs["transitions"][step] for step in pairwise(path))
            + outputs["end"][path[-1]]
            for path in paths
        ]
        return torch.stack(scores).logsumexp(0)

    labels = range(len(outputs["start"]))
    allowed = [labels if tag == IGNORED else [tag] for tag in gold]
    return total(product(labels, repeat=len(gold))) - total(product(*allowed))


@pytest.mark.parametrize(
    "rows",
    [
        [["A", "B", "C", "A"], ["C"], ["B", "B"]],
        [["A", "", "C", "B"], [""], ["", "B"]],
        [["B-X", "I-X", "O"], ["B-X"], ["B-X", "B-X"]],
        [["B-X", "", "O"], ["", "I-X"], ["I-X", "I-X", ""]],
    ],
    ids=["tags", "missing tags", "spans", "spans with missing tags"],
)
def test_the_crf_loss_equals_brute_force(rows):
    task, head = crf_head(rows[0])
    inputs = inputs_of([len(row) for row in rows])
    tags = task.targets([Sentence(["word"] * len(row), {"task": row}) for row in rows])["tags"]
    outputs = head(inputs)
    loss = head.loss(outputs, inputs.mask, {"tags": torch.as_tensor(tags)})
    with torch.no_grad():
        expected = sum(
            brute_force_loss(outputs, index, tags[index, : len(row)])
            for index, row in enumerate(rows)
        )
    assert loss.item() == pytest.approx(expected.item(), rel=1e-4)
    loss.backward()
    assert all(parameter.grad.isfinite().all() for parameter in head.parameters())


def test_the_crf_loss_of_a_long_sentence_is_finite():
    task, head = crf_head(["B-X", "O"])
    inputs = inputs_of([1500])
    tags = task.targets([Sentence(["word"] * 1500, {"task": ["B-X", "O"] * 750})])["tags"]
    assert 0 < head.loss(head(inputs), inputs.mask, {"tags": torch.as_tensor(tags)}) < 1e6


def test_head_selection_follows_the_papers_formula(paper_config, build):
    head, inputs = build(paper_config(), stirred=True).head("dependency"), inputs_of([4, 6])
    states = inputs.states[0, :4]
    matches = states @ head.match.weight.T @ torch.cat([head.root[None], states]).T
    matches[range(4), range(1, 5)] = -torch.inf
    probabilities = head(inputs)["scores"][0, :4].exp()
    torch.testing.assert_close(probabilities[:, :5], matches.softmax(-1))
    assert not probabilities[:, 5:].any()


def test_relations_are_scored_from_a_word_and_its_head(paper_config, build):
    head, inputs = build(paper_config(), stirred=True).head("dependency"), inputs_of([2, 2])
    first, second = inputs.states[1]
    expected = head.relations(
        torch.stack([torch.cat([first, second]), torch.cat([second, head.root])])
    )
    heads = torch.tensor([[0, 1], [2, 0]])
    scores = head.rescore({"states": head(inputs)["states"], "heads": heads})
    torch.testing.assert_close(scores[1], expected)


@pytest.mark.parametrize("task", ["relatedness", "entailment"])
def test_pair_features_follow_the_papers_formula(paper_config, build, task):
    head = build(paper_config(), stirred=True).head(task)
    inputs = inputs_of([2, 5], [torch.ones(1, 3)] if task == "entailment" else [])
    first, second = inputs.states[:1, :2].amax(dim=1), inputs.states[1:].amax(dim=1)
    difference = first - second if task == "entailment" else (first - second).abs()
    features = torch.cat([*inputs.labels, difference, first * second], dim=-1)
    torch.testing.assert_close(head(inputs)["scores"], head.classifier(features))


def test_order_matters_to_entailment_but_not_to_relatedness(tiny_config, build):
    network = build(load_config(tiny_config), stirred=True)
    sides = Sentence(["A", "man", "is", "running"]), Sentence(["He", "runs"])
    batch = network.tensors(network.blueprint.featurize([Pair(*sides), Pair(*sides[::-1])]))
    outputs = network(batch, ["relatedness", "entailment"])
    assert torch.allclose(*outputs["relatedness"]["scores"], atol=1e-5)
    assert not torch.allclose(*outputs["entailment"]["scores"], atol=1e-5)


def test_maxout_takes_the_greatest_piece():
    maxout = Maxout(1, 1, pieces=2)
    maxout.linear.weight.data = torch.tensor([[1.0], [-2.0]])
    assert maxout(torch.tensor([[3.0], [-3.0]])).tolist() == [[3], [6]]
