"""Muon (Jordan et al., 2024): Nesterov momentum with an orthogonalized update for each matrix.

`torch.optim.Muon` always orthogonalizes in bfloat16. On a CPU without hardware bfloat16, that takes
longer than the rest of the training step.
"""

from collections.abc import Iterable

import torch
from torch import Tensor

# These values equal those of `torch.optim.Muon` with `adjust_lr_fn="match_rms_adamw"`.
_MOMENTUM = 0.95
_NEWTON_SCHULZ_STEP_COUNT = 5
_NEWTON_SCHULZ_COEFFICIENTS = (3.4445, -4.775, 2.0315)  # move every singular value toward 1
_ADAMW_UPDATE_RMS = 0.2  # matching it lets Muon and AdamW share one learning rate


class Muon(torch.optim.Optimizer):
    def __init__(
        self,
        matrices: Iterable[Tensor],
        learning_rate: float,
        weight_decay: float,
        *,
        use_bfloat16: bool,
    ) -> None:
        super().__init__(matrices, {"lr": learning_rate, "weight_decay": weight_decay})
        self._dtype = torch.bfloat16 if use_bfloat16 else torch.float32

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        for group in self.param_groups:
            for matrix in group["params"]:
                momentum = self.state[matrix].setdefault("momentum", torch.zeros_like(matrix))
                momentum.lerp_(matrix.grad, 1 - _MOMENTUM)
                nesterov_gradient = matrix.grad.lerp(momentum, _MOMENTUM)
                update = _orthogonalize_matrix(nesterov_gradient.to(self._dtype))
                step_size = group["lr"] * _ADAMW_UPDATE_RMS * max(matrix.shape) ** 0.5
                matrix.mul_(1 - group["lr"] * group["weight_decay"])
                matrix.add_(update, alpha=-step_size)


def _orthogonalize_matrix(matrix: Tensor) -> Tensor:
    """Apply the quintic Newton-Schulz iteration, using the smaller of the two Gram matrices."""
    row_count, column_count = matrix.shape
    if row_count > column_count:
        return _orthogonalize_matrix(matrix.T).T
    linear, cubic, quintic = _NEWTON_SCHULZ_COEFFICIENTS
    matrix = matrix / torch.linalg.vector_norm(matrix).clamp(min=1e-7)
    for _ in range(_NEWTON_SCHULZ_STEP_COUNT):
        gram = matrix @ matrix.T
        polynomial = torch.addmm(gram, gram, gram, beta=cubic, alpha=quintic)
        matrix = torch.addmm(matrix, polynomial, matrix, beta=linear)
    return matrix
