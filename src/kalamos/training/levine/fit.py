"""Trains one of the paper's four configurations."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from math import ceil
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from kalamos.evaluation.levine.masking import Sentence, mask, sentences
from kalamos.text.alphabet import PAD
from kalamos.text.errors import InputError
from kalamos.training.curves import Report
from kalamos.training.levine.network import BiLSTM, Trained, save
from kalamos.training.loop import Lesson, Loss, Run, Watcher
from kalamos.training.network import fingerprint

REPORTS = 4
# Dev has few sentences, so each is masked in several ways.
DEV_MASKINGS = 2


@dataclass(frozen=True)
class Plan:
    masking: str
    remasking: str
    """`once` gives a sentence the same masks in every epoch, and `dynamic` new ones."""
    epochs: float
    rate: float
    batch: int
    seed: int


class Batches:
    """Sentences of like length go together, so that little is padding."""

    def __init__(self, sentences: Sequence[Sentence], plan: Plan) -> None:
        ordered = sorted(sentences, key=lambda sentence: len(sentence.letters))
        self._groups, self._plan = [ordered[at : at + plan.batch] for at in range(0, len(ordered), plan.batch)], plan

    def __len__(self) -> int:
        """In an epoch."""
        return len(self._groups)

    def __getitem__(self, step: int) -> Tensor:
        """Shape (2, sentences, letters): what is shown, and the true letter where it is scored."""
        plan, (epoch, at) = self._plan, divmod(step, len(self))
        group = np.random.default_rng([plan.seed, epoch]).permutation(len(self))[at]
        random = np.random.default_rng([plan.seed, group, 1 + epoch * (plan.remasking == "dynamic")])
        masked = [mask(sentence, plan.masking, random) for sentence in self._groups[group]]
        pairs = [torch.from_numpy(np.stack([each.shown, each.letters * each.scored], 1)) for each in masked]
        return pad_sequence(pairs, batch_first=True, padding_value=PAD).permute(2, 0, 1)


def train(data: Path, folder: Path, plan: Plan, start: Trained | None, device: torch.device, watcher: Watcher) -> Path:
    """Writes the weights that do best on dev, with the epochs that they had had."""
    torch.manual_seed(plan.seed)
    start = start or Trained(BiLSTM(), 0)
    network, path = start.network.to(device), folder / f"bilstm-{plan.masking}-{plan.remasking}.safetensors"
    batches = Batches(sentences(data, "train"), plan)
    dev = Batches(sentences(data, "dev"), Plan(plan.masking, "dynamic", 0, 0, 32, seed=0))
    if not (len(batches) and len(dev)):
        raise InputError(f"{data} needs undamaged Sahidic sentences in both train and dev.")

    def losses(batch: Tensor) -> Iterator[Loss]:
        shown, truth = batch.to(device)
        nats = functional.cross_entropy(network(shown).transpose(1, 2), truth, ignore_index=PAD, reduction="sum")
        count = (truth != PAD).sum()
        yield nats / count.clamp(min=1), torch.stack([nats.detach(), count])[:, None]

    def keep(report: Report) -> None:
        if report.dev["masked"] <= min(each.dev["masked"] for each in run.reports):
            epochs = None if start.epochs is None else round(start.epochs + report.step / len(batches), 2)
            save(Trained(network, epochs), path)

    lesson = Lesson(
        network,
        [torch.optim.AdamW(network.parameters(), plan.rate)],
        lambda steps: map(batches.__getitem__, steps),
        [dev[step] for step in range(DEV_MASKINGS * len(dev))],
        losses,
        ["masked"],
    )
    run = Run(folder, lesson, {**asdict(plan), "starting weights": fingerprint(network), "texts": len(batches)})
    run.train(ceil(plan.epochs * len(batches)), max(REPORTS, ceil(plan.epochs)), plan.seed, watcher, keep)
    run.finish()
    return path
