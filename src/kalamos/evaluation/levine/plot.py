"""Figure 2 of the paper."""

from pathlib import Path

from matplotlib.figure import Figure

from kalamos.evaluation.levine.table import KALAMOS, LONGEST, Results

LEFT_OUT = ("mode", "random")


def plot(results: Results, path: Path) -> None:
    figure, lengths = Figure(figsize=(7, 4.2), layout="constrained"), list(results.by_length)
    axes = figure.add_subplot(ylim=(0, 100), xlabel="Letters lost (and letters scored)", ylabel="Letters right, %")
    for system in (each for each in results.by_length[lengths[0]] if each not in LEFT_OUT):
        figures = [results.by_length[length][system] for length in lengths]
        axes.plot(lengths, [100 * each.value for each in figures], "o-" if system == KALAMOS else ".--", label=system)
        if system == KALAMOS:
            axes.fill_between(
                lengths, [100 * each.low for each in figures], [100 * each.high for each in figures], alpha=0.15
            )
    counts = [results.by_length[length][KALAMOS].count for length in lengths]
    axes.set_xticks(lengths, [f"{n}{'+' * (n == LONGEST)} ({count})" for n, count in zip(lengths, counts, strict=True)])
    figure.legend(loc="outside upper center", ncols=3, fontsize="small", frameon=False)
    figure.savefig(path, dpi=100)
