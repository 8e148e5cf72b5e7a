"""Two models on the same gaps."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from kalamos.evaluation.metrics import RESAMPLES, Outcome
from kalamos.restoration.results import LIKELY

# What each measure counts in a gap, and out of how many.
Measures = Mapping[str, Callable[[Outcome], tuple[float, float]]]
MEASURES: Measures = {
    "letters right": lambda each: (sum(each.letters_right), len(each.letters_right)),
    "best fill right": lambda each: (each.rank == 1, 1),
    "probability given to it": lambda each: (each.probability, 1),
    "right when likely": lambda each: (each.rank == 1 and each.probability >= LIKELY, each.probability >= LIKELY),
}


@dataclass(frozen=True)
class Change:
    """Shares from 0 to 1. `low` and `high` bound the gain with 95% confidence; `count` is that after."""

    before: float
    after: float
    low: float
    high: float
    count: int


def compare(before: Sequence[Outcome], after: Sequence[Outcome], *, measures: Measures = MEASURES) -> dict[str, Change]:
    """Whole sources are resampled, and the same ones for both models."""
    _, source = np.unique([outcome.source for outcome in before], return_inverse=True)
    sources = source.max() + 1
    draws = np.random.default_rng(0).multinomial(sources, np.full(sources, 1 / sources), RESAMPLES)
    weights, changes = np.vstack([np.ones(sources), draws])[:, source], {}
    for name, measure in measures.items():
        old, new = (weights @ np.array([measure(each) for each in side], float) for side in (before, after))
        if old[0, 1] and new[0, 1]:
            first, second = (sums[:, 0] / sums[:, 1].clip(1) for sums in (old, new))
            low, high = np.quantile((second - first)[1:], [0.025, 0.975]).tolist()
            changes[name] = Change(float(first[0]), float(second[0]), low, high, int(new[0, 1]))
    return changes
