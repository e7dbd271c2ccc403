"""Actions and the batched machine, against plain recursion over one sentence at a time."""

from itertools import product

import numpy as np
import pytest
import torch
from torch import nn

from jmt.config.layers import Tree
from jmt.model.trees.actions import (
    REDUCE,
    SHIFT,
    binarize,
    constituents,
    left_branching,
    right_branching,
)
from jmt.model.trees.layer import TreeLayer
from jmt.tasks.base import pad
from jmt.tasks.trees import is_projective, is_tree

WIDTH = 5
LENGTHS = [7, 1, 2, 5, 7, 3]
HEADS = [[2, 4, 4, 0, 6, 4, 4], [0], [2, 0], [0, 3, 1, 5, 1], [3, 3, 0, 3, 4, 7, 3], [2, 0, 2]]


def make_layer(order, tracking=None):
    torch.manual_seed(0)
    leaves = nn.Identity()
    leaves.width = WIDTH
    layer = TreeLayer(leaves, Tree(order=order, tracking=tracking, policy_width=4))
    for parameter in layer.parameters():
        nn.init.normal_(parameter, std=0.7)
    return layer


def make_batch():
    states = torch.randn(len(LENGTHS), max(LENGTHS), WIDTH, requires_grad=True)
    return states, {"lengths": torch.tensor(LENGTHS), "given_heads": torch.tensor(pad(HEADS, 0))}


def join(composer, left, right, context=()):
    gates = composer.cell.gates(torch.cat([left[0], right[0], *context]))
    forget_left, forget_right, entry, output, candidate = gates.chunk(5)
    memory = forget_left.sigmoid() * left[1] + forget_right.sigmoid() * right[1]
    memory = memory + entry.sigmoid() * candidate.tanh()
    return output.sigmoid() * memory.tanh(), memory


def recursive(composer, states, actions):
    spans = set(constituents(actions)) | {(at, at + 1) for at in range(len(states))}

    def node(start, end):
        if end - start == 1:
            return states[start].tanh(), states[start]
        middle = next(at for at in range(start, end) if {(start, at), (at, end)} <= spans)
        return join(composer, node(start, middle), node(middle, end))

    return node(0, len(states))[0]


def stepwise(composer, states, actions=None):
    """Take the given actions, or else the likeliest. Returns them, and their log-probability."""
    empty = (torch.zeros(WIDTH),) * 2
    stack, queue = [empty, empty], [(state.tanh(), state) for state in states] + [empty]
    tracked, context, taken, log_probability = None, [], [], torch.zeros(())
    for step in range(2 * len(states) - 1):
        window = torch.cat([stack[-2][0], stack[-1][0], queue[0][0]])
        if composer.tracker:
            tracked = composer.tracker(window, tracked)
            context = [tracked[0]]
        action = SHIFT if len(queue) > 1 else REDUCE
        if len(queue) > 1 and len(stack) > 3:
            chance = composer.policy(torch.cat([window, *context]).detach()).sigmoid()[0]
            action = actions[step] if actions else int(chance > 0.5)
            log_probability = log_probability + (chance if action == REDUCE else 1 - chance).log()
        if action == SHIFT:
            stack.append(queue.pop(0))
        else:
            stack[-2:] = [join(composer, *stack[-2:], context)]
        taken.append(action)
    return stack[-1][0], taken, log_probability


def assert_same_with_gradients(found, expected, inputs):
    torch.testing.assert_close(found, expected, atol=1e-5, rtol=1e-4)
    weights = torch.randn_like(found)
    gradients = [
        torch.autograd.grad(each, inputs, weights, retain_graph=True, materialize_grads=True)
        for each in (found, expected)
    ]
    torch.testing.assert_close(*gradients, atol=1e-4, rtol=1e-3)


@pytest.mark.parametrize(
    ("order", "trees"),
    [
        ("left_to_right", lambda heads: [left_branching(len(heads))]),
        ("right_to_left", lambda heads: [right_branching(len(heads))]),
        ("bidirectional", lambda heads: [left_branching(len(heads)), right_branching(len(heads))]),
        ("supervised", lambda heads: [binarize(heads)]),
    ],
)
def test_vectors_and_gradients_are_those_of_a_recursive_tree_lstm(order, trees):
    layer, (states, batch) = make_layer(order), make_batch()
    expected = [
        torch.stack([recursive(layer.composer, row[: len(heads)], tree) for tree in trees(heads)])
        for row, heads in zip(states, HEADS, strict=True)
    ]
    found = layer.compose(states, batch).vectors
    assert_same_with_gradients(found, torch.stack(expected).mean(1), [states, *layer.parameters()])


@pytest.mark.parametrize("tracking", [None, 3])
@pytest.mark.parametrize("draws", [False, True])
def test_the_policy_and_the_tracker_are_those_of_a_plain_stack(tracking, draws):
    layer, (states, batch) = make_layer("latent", tracking), make_batch()
    found = layer.compose(states, batch, draws)
    taken = [found.actions[row, : 2 * size - 1].tolist() for row, size in enumerate(LENGTHS)]
    vectors, actions, log_probabilities = zip(
        *(
            stepwise(layer.composer, states[row, :length], taken[row] if draws else None)
            for row, length in enumerate(LENGTHS)
        ),
        strict=True,
    )
    inputs = [states, *layer.parameters()]
    assert taken == list(actions)
    assert_same_with_gradients(found.vectors, torch.stack(vectors), inputs)
    assert_same_with_gradients(found.log_probability, torch.stack(log_probabilities), inputs)


def test_trees_are_drawn_as_often_as_the_policy_says():
    layer, rows = make_layer("latent"), 4000
    states = torch.randn(1, 4, WIDTH).expand(rows, -1, -1)
    drawn = layer.compose(states, {"lengths": torch.full((rows,), 4)}, draws=True)
    trees, firsts, counts = np.unique(drawn.actions, axis=0, return_index=True, return_counts=True)
    chances = drawn.log_probability.detach().exp().numpy()[firsts]
    assert len(trees) == 5
    assert chances.sum() == pytest.approx(1)
    assert counts / rows == pytest.approx(chances, abs=0.03)


def test_prediction_ignores_given_trees():
    layer, (states, batch) = make_layer("supervised").eval(), make_batch()
    blind = layer.compose(states, {"lengths": batch["lengths"]}, draws=True)
    assert torch.equal(layer.compose(states, batch).vectors, blind.vectors)


def test_a_sentence_without_a_tree_teaches_the_policy_nothing():
    layer, (states, batch) = make_layer("supervised"), make_batch()
    batch["given_heads"][0] = 0
    found = layer.compose(states, batch)
    assert found.actions[0].tolist() == stepwise(layer.composer, states[0])[1]
    assert found.log_probability[0] == 0 > found.log_probability[3]


def test_a_head_takes_its_right_dependents_first():
    heads = [2, 4, 4, 0, 6, 4]  # A man is playing a guitar
    assert constituents(binarize(heads)) == [(0, 2), (4, 6), (3, 6), (2, 6), (0, 6)]


def test_every_tree_is_binarized_and_a_projective_one_keeps_its_phrases():
    for heads in filter(is_tree, product(range(6), repeat=5)):
        actions = binarize(heads)
        depths = np.cumsum([1 if action == SHIFT else -1 for action in actions])
        assert (len(actions), depths.min(), depths[-1]) == (9, 1, 1)
        phrases = {word: [] for word in range(1, 6)}
        for word in range(1, 6):
            above = word
            while above:
                phrases[above].append(word)
                above = heads[above - 1]
        spans = {(own[0] - 1, own[-1]) for own in phrases.values() if len(own) > 1}
        assert not is_projective(heads) or spans <= set(constituents(actions))
