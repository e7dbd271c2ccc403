import pytest
import torch

from jmt.model.dropout import Dropout


@pytest.mark.parametrize("mask", ["word", "sentence"])
def test_dropout_keeps_the_mean_and_shares_masks_as_told(mask):
    torch.manual_seed(0)
    dropout, states = Dropout(0.4, mask), torch.ones(200, 3, 200)
    dropped = dropout(states)
    assert (dropped == 0).float().mean().item() == pytest.approx(0.4, abs=0.02)
    assert dropped.mean().item() == pytest.approx(1, abs=0.03)
    assert torch.equal(dropped[:, 0], dropped[:, 1]) == (mask == "sentence")
    assert not torch.equal(dropped[0], dropped[2])
    assert torch.equal(dropout.eval()(states), states)
