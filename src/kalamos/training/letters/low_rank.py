"""Low-rank updates (LoRA). In a short run they learn as much as changing every weight does, and cost less."""

import torch
from torch import Tensor, nn

from kalamos.training.network import LetterNetwork

MATRICES = ("qkv", "out", "up", "down")


class Updated(nn.Module):
    def __init__(self, fixed: nn.Linear, rank: int) -> None:
        super().__init__()
        self.fixed = fixed
        self.narrow = nn.Parameter(torch.randn(rank, fixed.in_features) / fixed.in_features**0.5)
        self.widen = nn.Parameter(torch.zeros(fixed.out_features, rank))

    def forward(self, x: Tensor) -> Tensor:
        output: Tensor = self.fixed(x) + x @ self.narrow.T @ self.widen.T
        return output


def add_updates(network: LetterNetwork, rank: int) -> None:
    """Leave only the updates to be trained."""
    network.requires_grad_(False)
    for block in network.blocks:
        for name in MATRICES:
            setattr(block, name, Updated(getattr(block, name), rank))


def merge_updates(network: LetterNetwork) -> None:
    for block in network.blocks:
        for name in MATRICES:
            if isinstance(updated := getattr(block, name), Updated):
                updated.fixed.weight.data += (updated.widen @ updated.narrow).detach()
                setattr(block, name, updated.fixed)
