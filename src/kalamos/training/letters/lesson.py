"""Joins a letter network to its batches."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import torch
from torch import Tensor
from torch.utils.data import DataLoader

from kalamos.training.letters.loss import WEIGHTS, losses
from kalamos.training.letters.rows import Batches
from kalamos.training.letters.tasks import Tokens
from kalamos.training.loop import Lesson, Loss
from kalamos.training.network import LetterNetwork

# Tokens that go through the network at once. A batch of more is taken in parts, and their gradients are summed.
AT_ONCE = {"cpu": 1280, "mps": 5120, "cuda": 20480}


def is_halved(device: torch.device) -> bool:
    """Whether the processor multiplies in bfloat16, which is then far quicker than float32."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    # An older PyTorch does not say.
    abilities: dict[str, Any] = getattr(torch.cpu, "get_capabilities", dict)()
    return device.type == "cpu" and any(abilities.get(name) for name in ("avx512_bf16", "amx_bf16"))


def lesson(
    network: LetterNetwork, optimisers: Sequence[torch.optim.Optimizer], train: Batches, dev: Tokens, workers: int = 0
) -> Lesson:
    """`workers` are processes that make batches ahead. They do not change the result."""
    device = network.head.weight.device
    halved = is_halved(device)

    def batches(steps: range) -> Iterable[Tensor]:
        source: Any = train
        return DataLoader(source, batch_size=None, sampler=steps, num_workers=workers)

    def parts(batch: Tensor) -> Iterator[Loss]:
        for part in torch.split(batch.to(device).long(), max(1, AT_ONCE[device.type] // batch.shape[2]), 1):
            with torch.autocast(device.type if halved else "cpu", torch.bfloat16, enabled=halved):
                loss, figures = losses(network, part)
            yield loss * part.shape[1] / batch.shape[1], figures

    return Lesson(network, optimisers, batches, [torch.from_numpy(dev)], parts, list(WEIGHTS))
