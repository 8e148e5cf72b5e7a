"""Scores for restored gaps, with confidence intervals."""

import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from kalamos.evaluation.cases import Truth
from kalamos.model.network import Floats
from kalamos.restoration.results import LIKELY, RestoredGap
from kalamos.text.alphabet import UNDERDOT

RESAMPLES = 1000
BINS = 10


@dataclass(frozen=True)
class Outcome:
    source: str
    truth: Truth
    gap: RestoredGap
    rejected: bool | None = None
    """Whether the metre rules out the truth, if one was asked for."""

    @property
    def is_miscounted(self) -> bool:
        return not self.truth.shortened and not self.gap.extent.admits(len(self.truth.letters))

    @property
    def likely(self) -> list[bool]:
        """Whether each answer that is called likely is right. One of another length is an answer too."""
        answers = filter(None, (*self.gap.candidates[:1], self.gap.miscounted))
        return [each.letters == self.truth.letters for each in answers if each.probability >= LIKELY]

    @property
    def rank(self) -> float:
        found = [candidate.letters for candidate in self.gap.candidates]
        return found.index(self.truth.letters) + 1 if self.truth.letters in found else np.inf

    @property
    def probability(self) -> float:
        return self.gap.candidates[0].probability if self.gap.candidates else 0

    @property
    def letters_right(self) -> list[bool]:
        """As Levine et al. score: each lost letter on its own. A gap too long to restore has none right."""
        return self._matches(self.gap.likeliest_letters or "")

    @property
    def best_letters_right(self) -> list[bool]:
        return self._matches(self.gap.candidates[0].letters if self.gap.candidates else "")

    def _matches(self, letters: str) -> list[bool]:
        if self.gap.extent.kind != "exact" or self.truth.shortened or self.is_miscounted:
            return []
        return [letters[at : at + 1] == letter for at, letter in enumerate(self.truth.letters)]


@dataclass(frozen=True)
class Figure:
    """A value with its 95% interval, and the number of gaps or letters behind it."""

    value: float
    low: float
    high: float
    count: int


def figures(outcomes: Sequence[Outcome]) -> dict[str, Figure]:
    """Intervals come from resampling whole documents, since the gaps of one document are not independent."""
    _, source = np.unique([outcome.source for outcome in outcomes], return_inverse=True)
    sources = source.max() + 1
    draws = np.random.default_rng(0).multinomial(sources, np.full(sources, 1 / sources), RESAMPLES)
    weights = np.vstack([np.ones(sources), draws])[:, source]

    def figure(numerators: Floats, counts: Sequence[int]) -> Figure:
        values = numerators / np.maximum(weights @ counts, 1)
        low, high = np.quantile(values[1:], [0.025, 0.975])
        return Figure(float(values[0]), float(low), float(high), sum(counts))

    def share(flags_of: Callable[[Outcome], Sequence[bool]]) -> Figure:
        flags = [flags_of(outcome) for outcome in outcomes]
        return figure(weights @ [sum(each) for each in flags], [len(each) for each in flags])

    def letters(outcome: Outcome, bracketed: bool) -> list[bool]:
        return [right for at, right in enumerate(outcome.letters_right) if outcome.truth.bracketed[at] == bracketed]

    probability = np.array([outcome.probability for outcome in outcomes])
    excess = probability - [outcome.rank == 1 for outcome in outcomes]
    in_bin = np.minimum(probability * BINS, BINS - 1).astype(int)[:, None] == np.arange(BINS)
    found = {
        "letters": share(lambda outcome: outcome.letters_right),
        "bracketed letters": share(lambda outcome: letters(outcome, True)),
        "underdotted letters": share(lambda outcome: letters(outcome, False)),
        "letters of the best fill": share(lambda outcome: outcome.best_letters_right),
        "top-1": share(lambda outcome: [outcome.rank <= 1]),
        "top-5": share(lambda outcome: [outcome.rank <= 5]),
        "top-20": share(lambda outcome: [outcome.rank <= 20]),
        "calibration error": figure(np.abs(weights @ (in_bin * excess[:, None])).sum(1), [1] * len(outcomes)),
        "right when likely": share(lambda outcome: outcome.likely),
        "likely and wrong": share(lambda outcome: [False in outcome.likely]),
        "miscount shown": share(lambda outcome: [outcome.gap.miscounted is not None]),
        "miscount mended": share(lambda outcome: [_is_mended(outcome)] * outcome.is_miscounted),
        "truth rejected": share(lambda outcome: [] if outcome.rejected is None else [outcome.rejected]),
        "best fill labelled": share(lambda outcome: [bool(each.kind) for each in outcome.gap.candidates[:1]]),
        "called unfamiliar": share(lambda outcome: [outcome.gap.unfamiliar]),
        "called seen": share(lambda outcome: [outcome.gap.seen]),
        "printed as the editor did": share(lambda outcome: [_prints_alike(outcome)] if outcome.rank == 1 else []),
        "right but marked unattested": share(
            lambda outcome: [not outcome.gap.candidates[0].attested] if outcome.rank == 1 else []
        ),
    }
    if not (found["bracketed letters"].count and found["underdotted letters"].count):
        del found["bracketed letters"], found["underdotted letters"]
    return {name: each for name, each in found.items() if each.count}


def _is_mended(outcome: Outcome) -> bool:
    return outcome.gap.miscounted is not None and outcome.gap.miscounted.letters == outcome.truth.letters


def _prints_alike(outcome: Outcome) -> bool:
    ours, theirs = (
        unicodedata.normalize("NFD", text) for text in (outcome.gap.candidates[0].text, outcome.truth.printed)
    )
    return ours == theirs.replace(UNDERDOT, "")
