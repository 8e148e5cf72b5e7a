"""The Muon optimiser, for the matrices of the blocks. PyTorch's own works in bfloat16, which most CPUs lack."""

from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor, nn

MOMENTUM = 0.95


class Muon(torch.optim.Optimizer):
    """Momentum, made nearly orthogonal, and scaled so that it takes the same rate as Adam."""

    def __init__(self, matrices: Iterable[nn.Parameter], rate: float, decay: float) -> None:
        super().__init__(matrices, {"lr": rate, "decay": decay})

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        for group in self.param_groups:
            for matrix in group["params"]:
                momentum = self.state[matrix].setdefault("momentum", torch.zeros_like(matrix))
                momentum.lerp_(matrix.grad, 1 - MOMENTUM)
                update = orthogonal(matrix.grad.lerp(momentum, MOMENTUM)) * 0.2 * max(matrix.shape) ** 0.5
                matrix -= group["lr"] * (update + group["decay"] * matrix)


def orthogonal(matrix: Tensor) -> Tensor:
    """Five Newton–Schulz steps, which bring every singular value near 1."""
    if len(matrix) > matrix.shape[1]:
        return orthogonal(matrix.T).T
    x: Tensor = matrix / (torch.linalg.matrix_norm(matrix) + 1e-7)
    for _ in range(5):
        gram = x @ x.T
        x = 3.4445 * x + (2.0315 * gram @ gram - 4.775 * gram) @ x
    return x
