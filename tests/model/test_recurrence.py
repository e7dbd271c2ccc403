import pytest
import torch
from torch import nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from jmt.model.recurrence import BiRNN


@pytest.mark.parametrize("lengths", [[1], [3, 6, 1, 6, 2]])
@pytest.mark.parametrize(("cell", "torchs"), [("lstm", nn.LSTM), ("gru", nn.GRU)])
def test_it_equals_torchs_packed_bidirectional_network(cell, torchs, lengths):
    torch.manual_seed(0)
    ours, reference = BiRNN(4, 3, cell), torchs(4, 3, batch_first=True, bidirectional=True)
    for own, other in zip(ours.parameters(), reference.parameters(), strict=True):
        own.data = other.data
    inputs = torch.randn(len(lengths), max(lengths), 4, requires_grad=True)
    is_word = torch.arange(max(lengths)) < torch.tensor(lengths)[:, None]

    packed = pack_padded_sequence(inputs, lengths, batch_first=True, enforce_sorted=False)
    expected = pad_packed_sequence(reference(packed)[0], batch_first=True)[0][is_word]
    states = ours(inputs, torch.tensor(lengths))[is_word]
    torch.testing.assert_close(states, expected)
    gradients = [torch.autograd.grad(side.square().sum(), inputs) for side in (states, expected)]
    torch.testing.assert_close(*gradients)
