"""Turns the solutions of a passage into results, one for each place."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kalamos.model.folder import Model
from kalamos.model.network import Floats, log_softmax
from kalamos.restoration.calibration import IMPOSSIBLE
from kalamos.restoration.fills import Fill
from kalamos.restoration.holes import MISCOUNT, Place
from kalamos.restoration.passages import EDGES, REACH, Fills, Passage, Site, Stretch
from kalamos.restoration.printing import Opinion, Printer
from kalamos.restoration.results import Candidate
from kalamos.restoration.solve import TRUSTED, Solution, solve, trusted_fills
from kalamos.text.alphabet import LETTER_IDS
from kalamos.text.shortening import Ink

# The network divides and marks the best fill, and others from this probability up. The rest rely on the word list.
CAREFULLY_PRINTED = 0.2
# A fill of another length is shown if the language favours it by this factor, and it has at least this probability.
FAR_LIKELIER, LEAST_MISCOUNTED = 10, 0.08
UNFAMILIAR = 0.5


@dataclass(frozen=True)
class Reading:
    """One of the editor's, with its place among all the fills."""

    candidate: Candidate
    rank: int
    objection: str | None


@dataclass(frozen=True)
class Answer:
    place: Place
    site: Site
    candidates: tuple[Candidate, ...] = ()
    readings: tuple[Reading, ...] = ()
    likeliest_letters: str | None = None
    miscounted: Candidate | None = None
    seen: bool = False
    unfamiliar: bool = False
    scanned: bool = False


@dataclass(frozen=True)
class _Part:
    """A place's share of its hole's solution, best fill first."""

    place: Place
    solution: Solution
    span: tuple[int, int]
    fills: list[Fill]
    scores: Floats
    wholes: list[tuple[Fill, slice]]
    """For each fill, the best fill of the whole hole that has it, and where."""


def answer(passage: Passage, model: Model, top: int) -> list[Answer]:
    solutions = solve(passage, model)
    parts = [part for solution in solutions if solution.site.wanted for part in _parts(solution)]
    trusted = trusted_fills([solution for solution in solutions if not solution.site.wanted])
    trusted |= {
        part.span: part.fills[0].letters
        for part in parts
        if part.scores[0] >= np.log(TRUSTED) and part.solution.site.mode not in EDGES
    }
    answers = {
        part.place.number: _Report(part, passage, trusted, model).answer(top) for part in parts if part.place.number
    }
    wanted = [(place, site) for site in passage.sites if site.wanted for place in site.hole.places if place.number]
    return [answers.get(place.number) or Answer(place, site) for place, site in wanted]


def _parts(solution: Solution) -> Iterator[_Part]:
    site, scores, start = solution.site, solution.log_probabilities, solution.site.start
    order, places = np.argsort(-scores, kind="stable").tolist(), site.hole.places
    cut = [site.hole.parts_of(fill) for fill in solution.fills]
    for number, place in enumerate(places):
        stop = site.stop if number + 1 == len(places) else start + place.extent.least
        totals: dict[Fill, float] = {}
        wholes: dict[Fill, tuple[Fill, slice]] = {}
        for at in order:
            whole, part = solution.fills[at], cut[at][number]
            if (fill := whole[part] if len(places) > 1 else whole).letters:
                totals[fill] = np.logaddexp(totals[fill], scores[at]) if fill in totals else scores[at]
                wholes.setdefault(fill, (whole, part))
        fills = sorted(totals, key=lambda fill: -totals[fill])
        summed = np.array([totals[fill] for fill in fills])
        yield _Part(place, solution, (start, stop), fills, summed, [wholes[fill] for fill in fills])
        start = stop


class _Report:
    def __init__(self, part: _Part, passage: Passage, trusted: Fills, model: Model) -> None:
        self._part, self._passage, self._trusted, self._model = part, passage, trusted, model
        self._scorer, self._site = part.solution.scorer, part.solution.site
        self._printer = Printer(passage, part.span, trusted, self._site.mode, model)
        self._opinions: dict[int, Opinion] = {}

    def answer(self, top: int) -> Answer:
        part, scorer, constraints = self._part, self._scorer, self._part.solution.constraints
        allowed = [
            at for at, (whole, _) in enumerate(part.wholes) if self._allows(whole) and part.scores[at] > IMPOSSIBLE / 2
        ]
        admitted = [at for at in allowed if part.place.extent.admits(part.fills[at].width)]
        miscounted = self._miscounted([at for at in allowed if at not in set(admitted)], admitted)
        admitted = admitted[:top]
        careful = [at for at in admitted if at == admitted[0] or part.scores[at] >= np.log(CAREFULLY_PRINTED)]
        self._ask_network([*careful, *miscounted])
        readings = [part.fills.index(each) for each in part.place.readings]
        spell = self._model.language.spell
        return Answer(
            part.place,
            self._site,
            candidates=tuple(map(self._candidate, admitted)),
            readings=tuple(
                Reading(self._candidate(at), at + 1, constraints.objections.get(part.wholes[at][0])) for at in readings
            ),
            likeliest_letters=spell(self._votes[: part.place.extent.least].argmax(1).tolist())
            if scorer.counted
            else None,
            miscounted=next(map(self._candidate, miscounted), None),
            seen=self._is_seen(),
            unfamiliar=scorer.strange >= UNFAMILIAR,
            scanned=constraints.scans,
        )

    def _allows(self, whole: Fill) -> bool:
        return self._scorer.admits(whole) and whole not in self._part.solution.constraints.objections

    def _miscounted(self, others: Sequence[int], admitted: Sequence[int]) -> list[int]:
        scores, length = self._part.scores, self._part.place.extent.least
        best = scores[admitted[0]] if admitted else -np.inf
        least = max(best + np.log(MISCOUNT * FAR_LIKELIER), np.log(LEAST_MISCOUNTED))
        return [at for at in others if abs(self._part.fills[at].width - length) == 1 and scores[at] >= least][:1]

    def _ask_network(self, wanted: Sequence[int]) -> None:
        conventions, fills = self._passage.conventions, tuple(self._part.fills[at].letters for at in wanted)
        if wanted and (conventions.divided or conventions.marked):
            found = self._passage.remember(("opinions", self._part.span, fills), lambda: self._printer.opinions(fills))
            self._opinions = dict(zip(wanted, found, strict=True))

    def _candidate(self, at: int) -> Candidate:
        part, language = self._part, self._model.language
        fill, (whole, own) = part.fills[at], part.wholes[at]
        fill = next((each for each in part.place.readings if each == fill), fill)
        if whole.ink and len(self._site.hole.places) > 1:
            # A shortened word may run over several places, and only the whole of it can be printed.
            printer = Printer(self._passage, (self._site.start, self._site.stop), self._trusted, None, self._model)
            printed = printer.print(whole, Opinion(), own)
        else:
            known = self._scorer.is_plain(whole) and at not in self._opinions
            opinion = (
                Opinion(self._scorer.boundaries(whole.letters)[own]) if known else self._opinions.get(at, Opinion())
            )
            printed = self._printer.print(fill, opinion)
        shown = [number for number, ink in enumerate(fill.inks) if ink != Ink.CONTRACTED]
        rest = part.place.rest_of_line
        measurable = rest is not None and self._site.mode not in EDGES
        return Candidate(
            text=printed.text,
            letters=language.spell(fill.letters[number] for number in shown),
            length=fill.width,
            probability=float(np.exp(part.scores[at])),
            log_probability=float(part.scores[at]),
            confidence=tuple(self._confidence(at)[shown].tolist()),
            words=printed.words,
            attested=printed.attested,
            kind=printed.kind,
            line_length=round((rest or 0) + self._passage.page.width_of(fill, language), 1) if measurable else None,
            space_before=printed.space_before,
            space_after=printed.space_after,
            citations=part.solution.citations(whole),
        )

    def _positions(self, fill: Fill) -> list[int]:
        return list(range(fill.width))[:: -1 if self._site.mode == "previous word" else 1]

    @cached_property
    def _votes(self) -> Floats:
        """Shape (written positions, LETTER_IDS). Fills that were not found vote as the network does on each letter."""
        part, scorer, probabilities = self._part, self._scorer, np.exp(self._part.scores)
        votes = np.zeros((max(part.place.extent.least, *(each.width for each in part.fills)), LETTER_IDS))
        for fill, probability in zip(part.fills, probabilities, strict=True):
            if not scorer.counted or fill.width == part.place.extent.least:
                votes[self._positions(fill), fill.written] += probability
        if scorer.counted:
            first = part.span[0] - self._site.start
            alone = log_softmax(scorer.masks + scorer.admitted_letters[: len(scorer.masks)])[first:]
            votes[: part.place.extent.least] += (1 - probabilities.sum()) * np.exp(alone[: part.place.extent.least])
        return votes.clip(0, 1)

    def _confidence(self, at: int) -> Floats:
        """A letter that has no position in the hole is as sure as the fills that agree up to it."""
        part, fill = self._part, self._part.fills[at]
        confidence, placed = np.zeros(len(fill.letters)), part.place.extent.admits(fill.width)
        if fill.ink or not placed:
            for other, score in zip(part.fills, part.scores, strict=True):
                pairs = zip(zip(fill.letters, fill.inks), zip(other.letters, other.inks))  # noqa: B905
                agreed = next((n for n, (a, b) in enumerate(pairs) if a != b), len(other.letters))
                confidence[:agreed] += np.exp(score)
        if placed:
            confidence[fill.in_ink] = self._votes[self._positions(fill), fill.written]
        return confidence.clip(0, 1)

    def _is_seen(self) -> bool:
        """The training text may have the same gaps as this one, or its editor's restorations in them."""
        passage, (start, stop) = self._passage, self._part.span
        before, after = passage.around(start, stop, self._trusted)
        filled = before[-REACH:] + Stretch.of_letters(self._part.fills[0].letters) + after[:REACH]
        texts = (passage.text[max(0, start - REACH) : stop + REACH], filled)
        return any(self._model.fingerprints.has_seen(each.letter) for each in texts)
