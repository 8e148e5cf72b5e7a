"""Table 1 and Figure 2 of the paper, with every system on the same cases."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from kalamos.evaluation.cases import Case, Style, Truth, restoration_cases
from kalamos.evaluation.levine.guessers import Guesser
from kalamos.evaluation.levine.masking import Masked, letters_of, mask, sentences
from kalamos.evaluation.metrics import RESAMPLES, Figure
from kalamos.evaluation.restore import attempt, in_parallel
from kalamos.formats import leiden
from kalamos.model.threads import Progress
from kalamos.text.alphabet import COPTIC, FIRST_LETTER, GAP, MASK
from kalamos.text.document import runs
from kalamos.text.errors import InputError

KALAMOS, LACUNAE = "Kalamos", "lacunae"
# Figure 2 counts longer lacunae with those of this length.
LONGEST = 6


@dataclass(frozen=True)
class Trial:
    """`case` is the same sentence as Kalamos is given it. There is none if letters that can be seen are scored."""

    masked: Masked
    case: Case | None = None


@dataclass(frozen=True)
class Results:
    table: dict[str, dict[str, Figure]]
    """By test and system."""
    by_length: dict[int, dict[str, Figure]]
    """By the length of a real lacuna, and system."""


def trials(data: Path, split: str, count: int) -> dict[str, list[Trial]]:
    """Masks are made in up to `count` sentences, taken evenly. The real lacunae are all used."""
    whole = [each for each in sentences(data, split) if each.letters.min() >= FIRST_LETTER]
    chosen = [whole[at * len(whole) // min(count, len(whole))] for at in range(min(count, len(whole)))]
    random = np.random.default_rng(0)
    masked = {style: [mask(each, style, random) for each in chosen] for style in ("random", "smart")}
    real = restoration_cases(data, COPTIC, split, Style("unspaced"), context=False)
    if not (chosen and real):
        raise InputError(f"{data} needs undamaged Sahidic sentences and lacunae in its {split} split.")
    return {
        **{style: [Trial(each) for each in found] for style, found in masked.items()},
        **{f"{style}, lost": [_as_case(each.lost_only()) for each in found] for style, found in masked.items()},
        LACUNAE: [_as_masked(case) for case in real],
    }


def _as_case(masked: Masked) -> Trial:
    spelled, text, at, truths = COPTIC.spell(masked.letters.tolist()), "", 0, {}
    for number, (start, stop) in enumerate(runs(masked.scored), 1):
        text, at = f"{text}{spelled[at:start]}[{stop - start}]", stop
        truths[number] = Truth(spelled[start:stop], spelled[start:stop], (True,) * (stop - start))
    return Trial(masked, Case(text + spelled[at:], truths, masked.source))


def _as_masked(case: Case) -> Trial:
    document = leiden.read(case.text, COPTIC)
    gaps, shown, truth = enumerate(document.written.gaps, 1), list[int](), list[int]()
    for letter in letters_of(document).tolist():
        seen, lost = [letter], None
        if letter == GAP:
            number, gap = next(gaps)
            seen, lost = [MASK] * gap.extent.least if gap.extent.kind == "exact" else [GAP], case.truths.get(number)
        shown += seen
        truth += COPTIC.ids(lost.letters) if lost else seen
    letters, row = np.array(truth), np.array(shown)
    return Trial(Masked(case.source, letters, row, letters != row), case)


def _restored(case: Case, model: Path | None) -> list[bool]:
    """A gap that Kalamos declines, as too long or without any text, has no letter right."""
    outcomes = attempt(case, COPTIC.code, model) if case.truths and case.text.strip("[0123456789]") else []
    right = {outcome.gap.number: outcome.letters_right for outcome in outcomes}
    return [each for number, truth in case.truths.items() for each in right.get(number) or [False] * len(truth.letters)]


def evaluate(
    tests: Mapping[str, Sequence[Trial]], guessers: Mapping[str, Guesser], model: Path | None, progress: Progress
) -> Results:
    cases, restored = [trial.case for test in tests.values() for trial in test if trial.case], []
    for done, found in enumerate(in_parallel(partial(_restored, model=model), cases), 1):
        restored.append(found)
        progress(done, len(cases))
    ours, results = iter(restored), Results({}, {})
    for name, test in tests.items():
        rows = [trial.masked for trial in test]
        right = {KALAMOS: np.concatenate([next(ours) for _ in test])} if test[0].case else {}
        for system, guess in guessers.items():
            right[system] = np.concatenate([(guess(row.shown) == row.letters)[row.scored] for row in rows])
        source = np.repeat([row.source for row in rows], [row.scored.sum() for row in rows])
        results.table[name] = {system: _figure(each, source) for system, each in right.items()}
        if name == LACUNAE:
            sizes = [len(truth.letters) for trial in test if trial.case for truth in trial.case.truths.values()]
            length = np.repeat(np.minimum(sizes, LONGEST), sizes)
            for size in np.unique(length).tolist():
                chosen = length == size
                results.by_length[size] = {
                    system: _figure(each[chosen], source[chosen]) for system, each in right.items()
                }
    return results


def _figure(right: np.ndarray, source: np.ndarray) -> Figure:
    """The interval comes from resampling whole documents."""
    _, document = np.unique(source, return_inverse=True)
    hits, letters = np.bincount(document, right), np.bincount(document)
    draws = np.random.default_rng(0).integers(len(hits), size=(RESAMPLES, len(hits)))
    low, high = np.quantile(hits[draws].sum(1) / letters[draws].sum(1), [0.025, 0.975]).tolist()
    return Figure(float(right.mean()), low, high, len(right))
