"""Plots of the loss during training."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from matplotlib.figure import Figure

COLUMNS = 4


@dataclass(frozen=True)
class Report:
    """Nats for each kind of target: on the training batches since the last report, and on held-out text."""

    step: int
    train: dict[str, float]
    dev: dict[str, float]


def draw_curves(reports: Sequence[Report], path: Path) -> None:
    kinds = list(reports[0].dev)
    columns, rows = min(COLUMNS, len(kinds)), -(-len(kinds) // COLUMNS)
    figure = Figure(figsize=(max(5, 2.8 * columns), 2.4 * rows + 0.6), layout="constrained")
    for number, kind in enumerate(kinds, 1):
        axes = figure.add_subplot(rows, columns, number, title=kind)
        trained = [each for each in reports if kind in each.train]
        axes.plot([each.step for each in trained], [each.train[kind] for each in trained], ".--", label="training")
        axes.plot([each.step for each in reports], [each.dev[kind] for each in reports], ".-", label="held out")
    figure.axes[0].legend()
    figure.supxlabel("Steps")
    figure.supylabel("Loss, in nats")
    figure.savefig(path, dpi=80)
