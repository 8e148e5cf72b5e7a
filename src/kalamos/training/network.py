"""The letter network in PyTorch: a transformer whose job is set by each token's role, position and attention mask."""

import json
from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open
from safetensors.torch import save_file
from torch import Tensor, nn
from torch.nn import functional

from kalamos.model.tokens import HEAD_SIZE, MARK_IDS
from kalamos.text.alphabet import LETTER_IDS
from kalamos.text.errors import InputError

CHECKPOINT_FORMAT = 1
EPSILON = 1e-6
# Boundary and letter together; boundary; marks; the odds of a slip and four spare outputs.
OUTPUTS = 3 * LETTER_IDS + 3 + MARK_IDS + 5


def rotary_angles(position: Tensor) -> Tensor:
    """Shape (..., tokens, HEAD_SIZE / 2)."""
    return position[..., None] * torch.pow(2000.0, -torch.linspace(0, 1, HEAD_SIZE // 2, device=position.device))


def _norm(x: Tensor) -> Tensor:
    return functional.rms_norm(x, x.shape[-1:], eps=EPSILON)


def _rotate(x: Tensor, angles: Tensor) -> Tensor:
    a, b = x.chunk(2, -1)
    return torch.cat([a * angles.cos() - b * angles.sin(), a * angles.sin() + b * angles.cos()], -1)


class Block(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.dropout = nn.Dropout(0)
        self.qkv = nn.Linear(width, 3 * width, bias=False)
        self.out = nn.Linear(width, width, bias=False)
        self.up = nn.Linear(width, 4 * width, bias=False)
        self.down = nn.Linear(4 * width, width, bias=False)
        self.sharpness = nn.Parameter(torch.full((width // HEAD_SIZE, 1, 1), 1.5))

    def forward(self, x: Tensor, angles: Tensor, sees: Tensor | None) -> Tensor:
        query, key, value = self.qkv(_norm(x)).unflatten(-1, (3, -1, HEAD_SIZE)).permute(2, 0, 3, 1, 4)
        query, key = _rotate(_norm(query), angles) * self.sharpness, _rotate(_norm(key), angles)
        mixed = functional.scaled_dot_product_attention(query.to(value.dtype), key.to(value.dtype), value, sees)
        x = x + self.dropout(self.out(mixed.transpose(1, 2).flatten(2)))
        output: Tensor = x + self.dropout(self.down(functional.gelu(self.up(_norm(x)), approximate="tanh")))
        return output


class LetterNetwork(nn.Module):
    def __init__(self, width: int, layers: int) -> None:
        super().__init__()
        self.letter = nn.Embedding(LETTER_IDS, width)
        self.boundary = nn.Embedding(4, width)
        self.marks = nn.Embedding(MARK_IDS, width)
        self.role = nn.Embedding(4, width)
        self.blocks = nn.ModuleList(Block(width) for _ in range(layers))
        self.head = nn.Linear(width, OUTPUTS)

    def vectors(self, tokens: Tensor, sees: Tensor | None = None) -> Tensor:
        """Shape (..., tokens, width), for letter, boundary, marks, role and position, (5, ..., tokens).

        `sees` (..., tokens, tokens) says which tokens each one may attend to. There is at most one axis of rows.
        """
        letter, boundary, marks, role, position = tokens.reshape(5, -1, tokens.shape[-1])
        x = _norm(self.letter(letter) + self.boundary(boundary) + self.marks(marks) + self.role(role))
        angles, mask = rotary_angles(position)[:, None], None if sees is None else sees.unsqueeze(-3)
        for block in self.blocks:
            x = block(x, angles, mask)
        return _norm(x).reshape(*tokens.shape[1:], -1)

    def forward(self, tokens: Tensor, sees: Tensor) -> Tensor:
        logits: Tensor = self.head(self.vectors(tokens, sees))
        return logits


def load_checkpoint(path: Path) -> LetterNetwork:
    """Read a checkpoint. A matrix may be stored as int8, with a `.scale` for each row."""
    with safe_open(path, "pt") as file:
        stored = {name: file.get_tensor(name).float() for name in file.keys()}  # noqa: SIM118
        settings = json.loads(file.metadata()["config"])
    check_format(settings, path)
    network = LetterNetwork(settings["width"], settings["layers"])
    network.load_state_dict({name: stored[name] * stored.get(f"{name}.scale", 1) for name in network.state_dict()})
    return network.eval()


def check_format(settings: Mapping[str, Any], path: Path) -> None:
    """The first checkpoints name no format."""
    if (found := settings.get("format", 1)) != CHECKPOINT_FORMAT:
        raise InputError(f"{path} has format {found}, and this Kalamos reads {CHECKPOINT_FORMAT}. Upgrade Kalamos.")


def write_checkpoint(network: nn.Module, settings: Mapping[str, Any], path: Path) -> None:
    """The file is replaced whole or not at all."""
    weights = {name: each.cpu().clone() for name, each in network.state_dict().items()}
    draft = path.with_name(f".{path.name}")
    save_file(weights, draft, {"config": json.dumps({"format": CHECKPOINT_FORMAT, **settings})})
    draft.replace(path)


def fingerprint(network: nn.Module) -> str:
    digest = sha256()
    for weights in network.state_dict().values():
        digest.update(weights.cpu().contiguous().numpy().data)
    return digest.hexdigest()[:16]
