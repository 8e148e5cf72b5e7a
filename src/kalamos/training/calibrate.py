"""Fits the weights that turn a model's evidence into probabilities, by maximum likelihood on the dev split."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, fields
from functools import partial
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

from kalamos.evaluation.cases import (
    CONTEXT,
    UNKNOWN_LENGTH,
    Case,
    Loss,
    Style,
    Text,
    held_out,
    made_up_losses,
    restoration_cases,
)
from kalamos.evaluation.restore import in_parallel
from kalamos.formats import leiden
from kalamos.model.folder import Calibration, load_model, write_settings
from kalamos.restoration.calibration import DEFAULTS, FILL_WEIGHTS, IMPOSSIBLE, Evidence, log_probabilities
from kalamos.restoration.holes import find_places
from kalamos.restoration.passages import Row
from kalamos.restoration.solve import solve
from kalamos.text.alphabet import COPTIC, FIRST_LETTER, SPACE, Language, language_of
from kalamos.text.document import State
from kalamos.training.tables import RECIPES

# How strongly each weight is held to its default, in nats for a change of 1.
FILL_PULL, OTHER_PULL = 20.0, 2.0


@dataclass(frozen=True)
class Example:
    register: str
    mode: str
    evidence: Evidence
    truth: int | None
    """The true fill's index, if the search found it."""


def calibrate(data: Path, language: Language, folder: Path, count: int, progress: Callable[[int, int], None]) -> None:
    """`count` sets the number of made-up exact gaps for each register. Other kinds of gap are made in proportion."""
    cases = dev_cases(data, language, count)
    groups: dict[tuple[str, str], list[Example]] = defaultdict(list)
    for done, found in enumerate(in_parallel(partial(examples, code=language.code, folder=folder), cases), 1):
        for example in found:
            groups[example.register, example.mode].append(example)
        progress(done, len(cases))
    calibration: Calibration = {register: {} for register in RECIPES[language.code]}
    for (register, mode), group in sorted(groups.items()):
        calibration[register][mode] = fit(group)
    write_settings(folder, language, load_model(language, folder).name, calibration)


def dev_cases(data: Path, language: Language, count: int) -> list[Case]:
    cases = restoration_cases(data, language, "dev", Style())[: count // 4]
    if language is COPTIC:
        cases += restoration_cases(data, language, "dev", Style("unspaced"), context=False)[: count // 4]
    for recipe in RECIPES[language.code].values():
        cases += _made_up(held_out(data, language, "dev", recipe.kinds), count)
    return cases


def _made_up(texts: Sequence[Text], count: int) -> Iterator[Case]:
    """Gaps as editors meet them: in much or little text, spaced or not, alone or among others, counted or not."""
    random = np.random.default_rng(2)
    kinds = {"exact": 1, "range": 0.4, "about": 0.1, "unknown": 0.15, "next word": 0.2, "previous word": 0.2}
    total = sum(kinds.values())
    for text, loss in made_up_losses(texts, round(count * total), seed=3):
        kind = random.choice(list(kinds), p=np.array(list(kinds.values())) / total)
        style = Style("unspaced") if random.random() < 0.15 else Style(edges=bool(random.random() < 0.5))
        reach = CONTEXT if random.random() < 0.75 else int(random.integers(10, 60))
        first, last = loss.first, loss.last
        start, stop, guess = first - reach, last + reach, max(1, last - first + int(random.integers(-2, 3)))
        sign = {"exact": None, "range": f"[{max(1, guess - 2)}-{guess + 2}]", "about": f"[ca. {guess}]"}.get(
            kind, UNKNOWN_LENGTH
        )
        word_starts = np.flatnonzero(text.boundary >= SPACE)
        if kind == "next word":
            stop = last = int(np.append(word_starts[word_starts > first], len(text))[0])
        elif kind == "previous word":
            start = first = int(np.append(0, word_starts[word_starts < last])[-1])
        elif kind == "exact" and random.random() < 0.03:
            last = first + int(random.integers(11, 25))
            stop = last + reach
        if text.is_sound(first, last):
            losses = [Loss(first, last, sign=sign)]
            other = last + int(random.integers(1, 10))
            size = int(random.integers(1, 6))
            if (
                random.random() < 0.25
                and other + size < min(stop, len(text))
                and text.letter[other : other + size].min() >= FIRST_LETTER
            ):
                losses.append(Loss(other, other + size))
            yield text.case(losses, style, start, stop)


def examples(case: Case, code: str, folder: Path) -> list[Example]:
    language = language_of(code)
    document = leiden.read(case.text, language)
    found = []
    for passage in Row(document, find_places(document, State(0), {})).passages(case.truths):
        for solution in solve(passage, load_model(language, folder)):
            numbers = [place.number for place in solution.site.hole.places]
            if solution.site.wanted and all(number in case.truths for number in numbers):
                truth = language.ids("".join(case.truths[number].letters for number in numbers))
                at = solution.fills.index(truth) if truth in solution.fills else None
                register = solution.scorer.recall.register.name
                found.append(Example(register, str(solution.site.mode), solution.evidence, at))
    return found


def fit(group: Sequence[Example]) -> dict[str, float]:
    evidence = _stacked([example.evidence for example in group])
    rows = np.arange(len(group))
    truths = np.array([-1 if example.truth is None else example.truth for example in group])
    start = np.array(list(DEFAULTS.values()))
    pull = np.array([FILL_PULL if name in FILL_WEIGHTS else OTHER_PULL for name in DEFAULTS])

    def loss(weights: np.ndarray) -> float:
        fills, miss = log_probabilities(evidence, dict(zip(DEFAULTS, weights, strict=True)))
        return float(pull @ (weights - start) ** 2 - np.where(truths >= 0, fills[rows, truths], miss).sum()) / len(
            group
        )

    best = minimize(loss, start, method="BFGS", options={"gtol": 1e-3}).x
    return {name: round(float(weight), 4) for name, weight in zip(DEFAULTS, best, strict=True)}


def _stacked(holes: Sequence[Evidence]) -> Evidence:
    """One Evidence for many holes. Shorter lists of fills are padded with impossible ones."""
    most = max(len(hole.prior) for hole in holes)

    def padded(values: np.ndarray, name: str) -> np.ndarray:
        if not np.ndim(values):
            return values
        widths = [(0, most - len(values))] + [(0, 0)] * (values.ndim - 1)
        return np.pad(values, widths, constant_values=IMPOSSIBLE if name == "prior" else 0)

    return Evidence(
        *(np.stack([padded(getattr(hole, each.name), each.name) for hole in holes]) for each in fields(Evidence))
    )
