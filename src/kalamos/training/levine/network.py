"""Four layers of 150 units each way, between an embedding of 200 and its transpose."""

import json
from dataclasses import dataclass
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from torch import Tensor, nn

from kalamos.text.alphabet import LETTER_IDS
from kalamos.text.document import Column
from kalamos.text.errors import InputError
from kalamos.training.network import check_format, write_checkpoint


class BiLSTM(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.embed = nn.Embedding(LETTER_IDS, 200)
        self.widen = nn.Linear(200, 300)
        self.lstm = nn.LSTM(300, 150, num_layers=4, bidirectional=True, batch_first=True)
        self.narrow = nn.Linear(300, 200)
        for matrix in (each for each in self.parameters() if each.dim() > 1):
            nn.init.kaiming_normal_(matrix)

    def forward(self, letters: Tensor) -> Tensor:
        logits: Tensor = self.narrow(self.lstm(self.widen(self.embed(letters)))[0]) @ self.embed.weight.T
        return logits

    def guess(self, shown: Column) -> Column:
        """The likeliest letter at each place of one sentence."""
        with torch.no_grad():
            letters: Column = self(torch.from_numpy(shown)[None])[0].argmax(-1).numpy()
        return letters


@dataclass(frozen=True)
class Trained:
    network: BiLSTM
    epochs: float | None
    """None if the file does not say."""


def save(trained: Trained, path: Path) -> None:
    write_checkpoint(trained.network, {"epochs": trained.epochs}, path)


def load(path: Path) -> Trained:
    network = BiLSTM()
    try:
        with safe_open(path, "pt") as file:
            settings = json.loads((file.metadata() or {}).get("config", "{}"))
            check_format(settings, path)
            network.load_state_dict({name: file.get_tensor(name) for name in file.keys()})  # noqa: SIM118
    except (SafetensorError, RuntimeError, OSError) as error:
        raise InputError(f"{path} is not a checkpoint of the BiLSTM. Make one with: kalamos train bilstm") from error
    return Trained(network.eval(), settings.get("epochs"))
