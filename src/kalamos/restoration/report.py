"""Turns the solutions of a passage into results, one for each place."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from kalamos.model.folder import Model
from kalamos.model.network import Floats, log_softmax
from kalamos.model.tree import Letters
from kalamos.restoration.holes import Place
from kalamos.restoration.passages import EDGES, Fills, Passage, Site
from kalamos.restoration.printing import Opinion, Printer
from kalamos.restoration.results import Candidate
from kalamos.restoration.solve import TRUSTED, Solution, solve, trusted_fills
from kalamos.text.alphabet import LETTER_IDS

# The network divides and marks the best fill, and others from this probability up. The rest rely on the word list.
CAREFULLY_PRINTED = 0.2


@dataclass(frozen=True)
class Answer:
    """The best fills of one place, and the editor's readings with the place of each among all the fills."""

    place: Place
    site: Site
    candidates: tuple[Candidate, ...] = ()
    readings: tuple[tuple[Candidate, int], ...] = ()
    likeliest_letters: str | None = None


@dataclass(frozen=True)
class _Part:
    """A place's share of its hole's solution, best fill first."""

    place: Place
    solution: Solution
    span: tuple[int, int]
    letters: slice
    fills: list[Letters]
    scores: Floats
    wholes: list[Letters]
    """For each fill, the best fill of the whole hole that has it."""


def answer(passage: Passage, model: Model, top: int) -> list[Answer]:
    solutions = solve(passage, model)
    parts = [part for solution in solutions if solution.site.wanted for part in _parts(solution)]
    trusted = trusted_fills([solution for solution in solutions if not solution.site.wanted])
    trusted |= {
        part.span: part.fills[0]
        for part in parts
        if part.scores[0] >= np.log(TRUSTED) and part.solution.site.mode not in EDGES
    }
    answers = {part.place.number: _answer(part, passage, trusted, model, top) for part in parts}
    wanted = [(place, site) for site in passage.sites if site.wanted for place in site.hole.places]
    return [answers.get(place.number) or Answer(place, site) for place, site in wanted]


def _parts(solution: Solution) -> Iterator[_Part]:
    site, scores, offset = solution.site, solution.log_probabilities, 0
    order = np.argsort(-scores, kind="stable")
    for place in site.hole.places:
        span, letters = (site.start, site.stop), slice(None)
        if len(site.hole.places) > 1:
            end = offset + place.gap.extent.least
            span, letters, offset = (site.start + offset, site.start + end), slice(offset, end), end
        totals: dict[Letters, float] = {}
        wholes: dict[Letters, Letters] = {}
        for at in order:
            fill = solution.fills[at][letters]
            totals[fill] = np.logaddexp(totals[fill], scores[at]) if fill in totals else scores[at]
            wholes.setdefault(fill, solution.fills[at])
        fills = sorted(totals, key=lambda fill: -totals[fill])
        summed = np.array([totals[fill] for fill in fills])
        yield _Part(place, solution, span, letters, fills, summed, [wholes[fill] for fill in fills])


def _answer(part: _Part, passage: Passage, trusted: Fills, model: Model, top: int) -> Answer:
    conventions, mode = passage.conventions, part.solution.site.mode
    printer = Printer(passage, part.span, trusted, mode, model)
    admitted = [at for at, fill in enumerate(part.fills) if part.solution.scorer.admits(part.wholes[at])][:top]
    readings = [part.fills.index(reading) for reading in part.place.readings]
    careful = [at for at in admitted if at == admitted[0] or part.scores[at] >= np.log(CAREFULLY_PRINTED)]
    opinions = {}
    if conventions.divided or conventions.marked:
        opinions = dict(zip(careful, printer.opinions([part.fills[at] for at in careful]), strict=True))
    confidence = _letter_confidence(part)

    def candidate(at: int) -> Candidate:
        fill = part.fills[at]
        opinion = opinions.get(at) or Opinion(part.solution.scorer.boundaries(part.wholes[at])[part.letters])
        printed = printer.print(fill, opinion, part.place.division_of(fill))
        return Candidate(
            text=printed.text,
            letters=model.language.spell(fill),
            probability=float(np.exp(part.scores[at])),
            log_probability=float(part.scores[at]),
            confidence=tuple(confidence[_positions(fill, mode == "previous word"), fill].tolist()),
            words=printed.words,
            attested=printed.attested,
            space_before=printed.space_before,
            space_after=printed.space_after,
        )

    return Answer(
        part.place,
        part.solution.site,
        candidates=tuple(map(candidate, admitted)),
        readings=tuple((candidate(at), at + 1) for at in readings),
        likeliest_letters=model.language.spell(confidence.argmax(1).tolist()) if mode == "counted" else None,
    )


def _positions(fill: Sequence[int], from_the_end: bool) -> list[int]:
    return list(range(len(fill)))[:: -1 if from_the_end else 1]


def _letter_confidence(part: _Part) -> Floats:
    """Shape (positions, LETTER_IDS). The fills that were not found vote as the network does on each letter alone."""
    scorer, probabilities = part.solution.scorer, np.exp(part.scores)
    votes = np.zeros((max(map(len, part.fills)), LETTER_IDS))
    for fill, probability in zip(part.fills, probabilities, strict=True):
        votes[_positions(fill, scorer.site.mode == "previous word"), fill] += probability
    if scorer.counted:
        alone = log_softmax(scorer.masks + scorer.admitted_letters[: len(scorer.masks)])
        votes += (1 - probabilities.sum()) * np.exp(alone[part.letters])
    return votes.clip(0, 1)
