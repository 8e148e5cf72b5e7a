"""Fits the weights that turn a model's evidence into probabilities, by maximum likelihood on the dev split."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Literal

import numpy as np

from kalamos.evaluation.cases import Case
from kalamos.evaluation.restore import in_parallel
from kalamos.formats import leiden
from kalamos.model.folder import Calibration, load_model, write_settings
from kalamos.model.network import Floats, sum_logs
from kalamos.restoration.calibration import (
    DEFAULTS,
    FILL_WEIGHTS,
    IMPOSSIBLE,
    RIVAL_DEFAULTS,
    STRANGE_WEIGHTS,
    STRANGENESS,
    Evidence,
    log_probabilities,
    rival_odds,
)
from kalamos.restoration.holes import MISCOUNT
from kalamos.restoration.question import Question, Settings
from kalamos.restoration.rivals import Rivals
from kalamos.restoration.solve import solve
from kalamos.text.alphabet import Language, language_of
from kalamos.text.shortening import Ink
from kalamos.training.dev_cases import dev_cases
from kalamos.training.fitting import fitted, stacked
from kalamos.training.tables import RECIPES

# How strongly each weight is held to its default, in nats for a change of 1.
FILL_PULL, OTHER_PULL, RIVAL_PULL = 20.0, 2.0, 3.0
PULLS = dict.fromkeys([*FILL_WEIGHTS, *STRANGENESS], FILL_PULL)
# Rivals are read more often than in use, so that the fit also sees the weak ones.
WORTH_READING = 0.02
# Only holes of exact length are numerous enough to show what a strange text changes.
SHARED = [*STRANGENESS, *STRANGE_WEIGHTS, "own", "nearby", "scribal", "scribal_gain"]
# Dev has only long texts with nomina sacra, and does as well with these as with fitted ones. In a short text, fitted
# ones would repeat the name that it has just had.
HELD = {"rivals contracted": {"length": 0.0, "ngrams": 0.35, "sacred_often": 0.5, "repeats": 0.05}}


@dataclass(frozen=True)
class Example:
    register: str
    mode: str
    evidence: Evidence
    factors: Floats
    rivals: Rivals | None
    kind: Literal["plain", "short", "miscounted"]
    truth: int | None
    """The true fill's index among the plain fills or the rivals, if it was found."""


def calibrate(data: Path, language: Language, folder: Path, count: int, progress: Callable[[int, int], None]) -> None:
    """`count` sets the number of made-up exact gaps for each register. Other kinds of gap are made in proportion."""
    cases, found = dev_cases(data, language, count), []
    for done, each in enumerate(in_parallel(partial(examples, code=language.code, folder=folder), cases), 1):
        found += each
        progress(done, len(cases))
    write_settings(folder, language, load_model(language, folder).name, fit_all(found, language))


def examples(case: Case, code: str, folder: Path) -> list[Example]:
    language = language_of(code)
    found = []
    for passage in Question(leiden.read(case.text, language), Settings()).row.passages(case.truths):
        for solution in solve(passage, load_model(language, folder), WORTH_READING):
            places = solution.site.hole.places
            if not solution.site.wanted or any(place.number not in case.truths for place in places):
                continue
            truths = [case.truths[place.number] for place in places]
            letters = language.ids("".join(each.letters for each in truths))
            short = any(each.shortened for each in truths) and solution.scorer.has_length
            plain = not short and (len(letters) in solution.scorer.lengths or not solution.scorer.has_length)
            shown = [
                (
                    tuple(c for c, ink in zip(each.letters, each.inks, strict=True) if ink != Ink.CONTRACTED),
                    bool(each.ink),
                )
                for each in (solution.fills if plain else solution.fills[len(solution.plain) :])
            ]
            found.append(
                Example(
                    solution.scorer.recall.register.name,
                    str(solution.site.mode),
                    solution.evidence,
                    solution.factors,
                    solution.rivals,
                    "plain" if plain else "short" if short else "miscounted",
                    shown.index((letters, short)) if (letters, short) in shown else None,
                )
            )
    return found


def fit_all(found: Sequence[Example], language: Language) -> Calibration:
    """What is rare in one register is fitted on them all, and then on that register from there."""
    groups: dict[tuple[str, str], list[Example]] = defaultdict(list)
    for example in (each for each in found if each.kind == "plain"):
        groups[example.register, example.mode].append(example)
    calibration: Calibration = {register: {} for register in RECIPES[language.code]}
    for (register, mode), group in sorted(groups.items()):
        counted = calibration[register].get("counted")
        calibration[register][mode] = fit(group, {name: counted[name] for name in SHARED} if counted else {})
    for stage, start in RIVAL_DEFAULTS.items():
        pooled = fit_rivals(found, stage, start, RIVAL_PULL)
        for register, own in calibration.items():
            own[stage] = fit_rivals(
                [each for each in found if each.register == register], stage, pooled, 4 * RIVAL_PULL
            )
    return calibration


def fit(group: Sequence[Example], fixed: Mapping[str, float]) -> dict[str, float]:
    evidence, rows = stacked([example.evidence for example in group]), np.arange(len(group))
    truths = np.array([-1 if example.truth is None else example.truth for example in group])

    def loss(weights: Mapping[str, float]) -> float:
        fills, miss = log_probabilities(evidence, {**fixed, **weights})
        return -float(np.where(truths >= 0, fills[rows, truths], miss).sum())

    start = {name: value for name, value in DEFAULTS.items() if name not in fixed}
    return {**fitted(loss, start, [PULLS.get(name, OTHER_PULL) for name in start], len(group)), **fixed}


def fit_rivals(found: Sequence[Example], stage: str, start: Mapping[str, float], pull: float) -> dict[str, float]:
    """Miscounted holes are made up more often than they occur, and count for that much less."""
    counted = [each.kind == "miscounted" for each in found if each.mode == "counted"]
    rarer = 2 * MISCOUNT * counted.count(False) / max(1, counted.count(True))
    holes = [
        (
            each,
            each.rivals.read
            if stage == each.rivals.stage
            else each.rivals.screened
            if stage == "rivals screened"
            else None,
        )
        for each in found
        if each.rivals
    ]
    usable = [
        (each, hole)
        for each, hole in holes
        if hole and (each.kind != "short" or hole.looked_for[0] or each.truth is not None)
    ]
    if not usable:
        return dict(start)
    evidence, rows, held = stacked([hole for _, hole in usable]), np.arange(len(usable)), HELD.get(stage, {})
    kinds = np.array([("short", "miscounted", "plain").index(each.kind) for each, _ in usable])
    truths = np.array(
        [
            -1
            if each.truth is None or hole.prior[each.truth % len(hole.prior)] < IMPOSSIBLE / 2
            else each.truth % len(hole.prior)
            for each, hole in usable
        ]
    )
    # What the constraints leave of the plain fills.
    plain = np.array(
        [sum_logs(np.append(*log_probabilities(each.evidence, DEFAULTS)) + each.factors) for each, _ in usable]
    )

    def loss(weights: Mapping[str, float]) -> float:
        odds, unfound = rival_odds(evidence, {**weights, **held})
        others = np.column_stack([unfound, plain]).clip(-15)
        true = np.where((kinds < 2) & (truths >= 0), odds[rows, truths], others[rows, kinds])
        total = np.log(np.exp(np.column_stack([odds, others]).clip(max=60)).sum(1))
        return float(np.where(kinds == 1, rarer, 1) @ (total - true))

    free = {name: value for name, value in start.items() if name not in held}
    return {**fitted(loss, free, [pull] * len(free), len(usable)), **held}
