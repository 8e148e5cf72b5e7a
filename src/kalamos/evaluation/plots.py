"""Plots of test results."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from scipy.stats import binomtest

from kalamos.evaluation.cases import LONGEST_MADE_UP
from kalamos.evaluation.metrics import Outcome

COLUMNS = 5


def plot_by_length(results: Mapping[str, Sequence[Outcome]], path: Path) -> None:
    """A panel for each test set. Longer gaps are counted with those of LONGEST_MADE_UP letters."""
    columns = min(COLUMNS, len(results))
    rows = -(-len(results) // columns)
    figure = Figure(figsize=(max(5, 2.8 * columns), 2.8 * rows + 0.6), layout="constrained")
    for number, (name, outcomes) in enumerate(results.items(), 1):
        axes = figure.add_subplot(
            rows, columns, number, title=name, ylim=(0, 102), xticks=range(1, LONGEST_MADE_UP + 1)
        )
        length = np.array([min(len(outcome.truth.letters), LONGEST_MADE_UP) for outcome in outcomes])
        rank, lengths = np.array([outcome.rank for outcome in outcomes]), np.unique(length)
        for top, marker in ((20, "s"), (1, "o")):
            tests = [
                binomtest(int(np.sum(rank[length == each] <= top)), int(np.sum(length == each))) for each in lengths
            ]
            low, high = 100 * np.array([test.proportion_ci(method="wilson") for test in tests]).T
            axes.plot(
                lengths, [100 * test.statistic for test in tests], marker=marker, markersize=4, label=f"top-{top}"
            )
            axes.fill_between(lengths, low, high, alpha=0.2)
    figure.axes[0].legend(loc="lower left")
    figure.supxlabel("Letters lost")
    figure.supylabel("Gaps right, %, with Wilson's 95% interval", fontsize="medium")
    figure.savefig(path, dpi=100)
