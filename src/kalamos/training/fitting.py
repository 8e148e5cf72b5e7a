"""Fits a few named weights to the evidence on many holes."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import fields
from typing import TypeVar

import numpy as np
from scipy.optimize import minimize

from kalamos.model.network import Floats
from kalamos.restoration.calibration import IMPOSSIBLE, Evidence, RivalEvidence

E = TypeVar("E", Evidence, RivalEvidence)


def fitted(
    loss: Callable[[Mapping[str, float]], float], start: Mapping[str, float], pulls: Sequence[float], count: int
) -> dict[str, float]:
    """Minimise `loss`, a sum over `count` examples. Each pull is what moving its weight by 1 costs, in nats."""
    origin = np.array(list(start.values()))

    def held(values: Floats) -> float:
        return (loss(dict(zip(start, values, strict=True))) + float(pulls @ (values - origin) ** 2)) / count

    best = minimize(held, origin, method="BFGS", options={"gtol": 2e-3}).x
    return {name: round(float(weight), 4) for name, weight in zip(start, best, strict=True)}


def stacked(holes: Sequence[E]) -> E:
    """The evidence on many holes as one. Shorter lists of fills are padded with impossible ones."""
    most = max(len(hole.prior) for hole in holes)

    def padded(values: np.ndarray, name: str) -> np.ndarray:
        if not np.ndim(values) or name == "looked_for":
            return values
        widths = [(0, most - len(values))] + [(0, 0)] * (values.ndim - 1)
        return np.pad(values, widths, constant_values=IMPOSSIBLE if name == "prior" else 0)

    names = [each.name for each in fields(holes[0])]
    return type(holes[0])(*(np.stack([padded(getattr(hole, name), name) for hole in holes]) for name in names))
