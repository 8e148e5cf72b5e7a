"""Fits the probabilities again. A tuned network and new n-grams are not as sure of themselves as the old ones were."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from kalamos.evaluation.cases import Case
from kalamos.model.folder import Calibration, Model
from kalamos.model.threads import Progress, thread_pool
from kalamos.restoration.calibration import DEFAULTS, log_probabilities
from kalamos.training.calibrate import Example, examples
from kalamos.training.fitting import fitted, stacked

# How strongly each weight is held to its old value, in nats for a change of 1.
PULL = 30.0


def recalibrated(cases: Sequence[Case], model: Model, progress: Progress) -> Calibration:
    """Only gaps of exact length are fitted, and a weight on which they have no bearing stays as it is."""
    groups: dict[str, list[Example]] = defaultdict(list)
    with thread_pool() as pool:
        for done, found in enumerate(
            pool.map(lambda case: examples(case, model.language.code, model.folder), cases), 1
        ):
            for example in (each for each in found if each.mode == "counted" and each.kind == "plain"):
                groups[example.register].append(example)
            progress(done, len(cases))
    calibration = {register: dict(modes) for register, modes in model.calibrations.items()}
    for register, group in groups.items():
        calibration[register]["counted"] = _fit(group, {**DEFAULTS, **calibration[register].get("counted", {})})
    return calibration


def _fit(group: Sequence[Example], start: Mapping[str, float]) -> dict[str, float]:
    evidence, rows = stacked([example.evidence for example in group]), np.arange(len(group))
    truths = np.array([-1 if example.truth is None else example.truth for example in group])

    def loss(weights: Mapping[str, float]) -> float:
        fills, miss = log_probabilities(evidence, weights)
        return -float(np.where(truths >= 0, fills[rows, truths], miss).sum())

    return fitted(loss, start, [PULL] * len(start), len(group))
