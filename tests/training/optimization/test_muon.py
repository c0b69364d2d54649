import pytest
import torch

from ishara.training.optimization.muon import Muon


@pytest.mark.parametrize("shape", [(8, 24), (24, 8)])
@pytest.mark.parametrize(("use_bfloat16", "tolerance"), [(True, 1e-6), (False, 0.01)])
def test_muon_matches_torch_implementation(shape, use_bfloat16, tolerance):
    torch.manual_seed(0)
    actual, expected = (torch.ones(shape, requires_grad=True) for _ in range(2))
    optimizers = (
        Muon([actual], learning_rate=0.1, weight_decay=0.1, use_bfloat16=use_bfloat16),
        torch.optim.Muon([expected], lr=0.1, weight_decay=0.1, adjust_lr_fn="match_rms_adamw"),
    )
    for _ in range(3):
        actual.grad = expected.grad = torch.randn(shape)
        for optimizer in optimizers:
            optimizer.step()
    assert actual.std() > 0.03
    assert (actual - expected).abs().max() < tolerance
