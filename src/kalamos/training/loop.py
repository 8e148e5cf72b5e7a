"""Runs a training plan in a folder of its own, from which it can be resumed."""

import json
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from kalamos.model.threads import Progress
from kalamos.text.errors import InputError
from kalamos.training.curves import Report, draw_curves

FORMAT = 1
RESUME, DRAFT = "resume.pt", ".resume.pt"
SAVE_EVERY = 120  # seconds
# The rate rises for this share of the steps, but at most so many, and falls to nearly nothing over the last share.
WARMING, MOST_WARMING, COOLING = 0.1, 100, 0.7

# A loss to descend, and the nats and the number of targets of each kind, (2, kinds).
Loss = tuple[Tensor, Tensor]


@dataclass(frozen=True)
class Lesson:
    network: nn.Module
    optimisers: Sequence[torch.optim.Optimizer]
    batches: Callable[[range], Iterable[Any]]
    """The batches for some steps. Each must depend on nothing but its number."""
    dev: Sequence[Any]
    losses: Callable[[Any], Iterator[Loss]]
    """A batch's loss, in parts that fit in memory."""
    kinds: Sequence[str]


@dataclass(frozen=True)
class Watcher:
    progress: Progress = lambda done, total: None
    tell: Callable[[str], None] = lambda message: None


def check_folder(folder: Path) -> None:
    """A run takes a new or empty folder, or one that an unfinished run has left."""
    if not folder.exists() or (folder / RESUME).is_file():
        return
    if not folder.is_dir() or any(path.name != DRAFT for path in folder.iterdir()):
        raise InputError(f"{folder} is in use, and Kalamos does not overwrite it. Name a new folder.")


def choose_device(name: str | None) -> torch.device:
    usable = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available(), "cpu": True}
    if name and not usable.get(name):
        choices = " or ".join(each for each in usable if usable[each])
        raise InputError(f"PyTorch finds no device “{name}” on this computer. Use {choices}.")
    return torch.device(name or ("cuda" if usable["cuda"] else "cpu"))


class Run:
    """`settings` must hold all that shapes the result: a run is resumed only with the same."""

    def __init__(self, folder: Path, lesson: Lesson, settings: Mapping[str, Any]) -> None:
        check_folder(folder)
        self.folder, self.lesson, self.settings = folder, lesson, dict(settings)
        self.step, self.reports = 0, list[Report]()
        self._seen = torch.zeros(2, len(lesson.kinds))
        self._trained = {name: each for name, each in lesson.network.named_parameters() if each.requires_grad}
        self._rates = [
            (each, at, group["lr"]) for each in lesson.optimisers for at, group in enumerate(each.param_groups)
        ]
        if (folder / RESUME).exists():
            self._resume()
            return
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"Cannot make {folder}: {error.strerror}. Choose another place.") from error
        self._save()

    def train(
        self, steps: int, reports: int, seed: int, watcher: Watcher, keep: Callable[[Report], None] | None = None
    ) -> None:
        """Dev is measured before the first step and then `reports` times, and `keep` is called with each report."""
        if self.step:
            watcher.tell(f"Resuming after step {self.step} of {steps}.")
        if not self.reports:
            self._report(watcher, keep)
        saved = time.monotonic()
        for batch in self.lesson.batches(range(self.step, steps)):
            torch.manual_seed(np.random.SeedSequence([seed, self.step]).generate_state(1)[0])
            warm = (self.step + 1) / min(MOST_WARMING, WARMING * steps)
            self._descend(batch, min(1, warm) * max(0.01, min(1, (1 - self.step / steps) / COOLING)))
            self.step += 1
            if self.step * reports // steps > (self.step - 1) * reports // steps:
                self._report(watcher, keep)
                saved = time.monotonic()
            elif time.monotonic() - saved > SAVE_EVERY:
                self._save()
                saved = time.monotonic()
            watcher.progress(self.step, steps)

    def finish(self) -> None:
        (self.folder / RESUME).unlink()

    def _descend(self, batch: Any, pace: float) -> None:
        self.lesson.network.train().zero_grad()
        for loss, figures in self.lesson.losses(batch):
            torch.autograd.backward(loss)
            self._seen = self._seen.to(figures.device) + figures
        if not nn.utils.clip_grad_norm_(self._trained.values(), 1.0).isfinite():
            raise InputError(
                f"Training diverged at step {self.step + 1}. Start again in a new folder, at a lower rate."
            )
        for optimiser, at, rate in self._rates:
            optimiser.param_groups[at]["lr"] = rate * pace
        for optimiser in self.lesson.optimisers:
            optimiser.step()

    def _report(self, watcher: Watcher, keep: Callable[[Report], None] | None) -> None:
        self.lesson.network.eval()
        with torch.no_grad():
            dev = torch.stack([figures for batch in self.lesson.dev for _, figures in self.lesson.losses(batch)])
        report = Report(self.step, self._means(self._seen), self._means(dev.sum(0)))
        self.reports.append(report)
        self._seen = torch.zeros_like(self._seen)
        if keep:
            keep(report)
        log = {"format": FORMAT, "settings": self.settings, "reports": [asdict(each) for each in self.reports]}
        (self.folder / "loss.json").write_text(json.dumps(log, indent=1) + "\n", encoding="utf-8")
        draw_curves(self.reports, self.folder / "loss.png")
        self._save()
        watcher.tell(f"Step {self.step}, held-out loss: " + ", ".join(f"{k} {v:.3f}" for k, v in report.dev.items()))

    def _means(self, figures: Tensor) -> dict[str, float]:
        return {
            kind: nats / count
            for kind, (nats, count) in zip(self.lesson.kinds, figures.T.tolist(), strict=True)
            if count
        }

    def _save(self) -> None:
        state = {
            "format": FORMAT,
            "settings": self.settings,
            "step": self.step,
            "reports": [asdict(each) for each in self.reports],
            "seen": self._seen,
            "weights": self._trained,
            "optimisers": [each.state_dict() for each in self.lesson.optimisers],
        }
        # Replaced whole or not at all, so that a kill loses only the steps since the last time.
        torch.save(state, self.folder / DRAFT)
        (self.folder / DRAFT).replace(self.folder / RESUME)

    def _resume(self) -> None:
        path, remedy = self.folder / RESUME, "Name a new folder to start again."
        try:
            state = torch.load(path, "cpu", weights_only=True)
            version, settings = state["format"], state["settings"]
        except Exception as error:  # PyTorch raises whatever its unpickler meets
            raise InputError(f"{path} is damaged. {remedy}") from error
        if version != FORMAT:
            raise InputError(f"{path} has format {version}, and this Kalamos reads {FORMAT}. {remedy}")
        if changed := [name for name, value in self.settings.items() if settings.get(name) != value]:
            raise InputError(
                f"The run in {self.folder} had other {', '.join(changed)}. Give the same to resume it. {remedy}"
            )
        self.lesson.network.load_state_dict(state["weights"], strict=False)
        for optimiser, stored in zip(self.lesson.optimisers, state["optimisers"], strict=True):
            optimiser.load_state_dict(stored)
        self.step, self.reports, self._seen = (
            state["step"],
            [Report(**each) for each in state["reports"]],
            state["seen"],
        )
