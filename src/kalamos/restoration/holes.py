"""What is to be restored in a document: its gaps, and the letters that the editor wants reconsidered."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, pairwise

import numpy as np

from kalamos.model.network import Floats
from kalamos.model.tree import Letters
from kalamos.restoration.fills import Fill
from kalamos.restoration.page import Page
from kalamos.restoration.results import Space
from kalamos.text.alphabet import FIRST_LETTER, GAP, LANGUAGES, LETTER_IDS, Language
from kalamos.text.document import Document, Extent, Gap, State, Trace, runs
from kalamos.text.errors import NotationError

LONGEST_FILL = 35
# The chance that a hole is one letter longer than stated, or one shorter, and how it falls with each further letter.
MISCOUNT, FURTHER_MISCOUNT = 0.03, 0.3
# Of a longer loss at an edge, the nearest word is a better answer than guesses at the whole.
LONGEST_MEASURED = 14


@dataclass(frozen=True)
class Place:
    """One gap of the results: the entries `first:last` of the written row. Number 0 is not reported."""

    number: int
    first: int
    last: int
    gap: Gap
    language: Language
    readings: tuple[Fill, ...] = ()
    """The editor's own letters for it, which are scored whether or not the search finds them."""
    space: Space | None = None
    measured: tuple[float, float] | None = None
    """The length and its spread in letters, if the search goes by the `space`."""
    rest_of_line: float | None = None

    @cached_property
    def extent(self) -> Extent:
        if not self.measured:
            return self.gap.extent
        length, spread = self.measured
        most = min(LONGEST_FILL, round(length + 2.5 * spread))
        return Extent("approximate", max(1, round(length - 2.5 * spread)), most, max(1, round(length)))

    @property
    def too_long(self) -> bool:
        return self.extent.kind == "lines" or (self.extent.estimate or self.extent.least) > LONGEST_FILL

    @property
    def counted(self) -> bool:
        return self.extent.kind == "exact" and not self.too_long

    def length_prior(self) -> Floats:
        """The log probability of each length up to LONGEST_FILL, from what the editor says and the page shows."""
        extent = self.extent
        length = np.arange(max(LONGEST_FILL, extent.most or 0) + 1)
        if extent.most is None:
            # A quarter is left for losses that are too long to restore.
            weight = 0.75 / (length + 3) / np.sum(1 / (length[1:] + 3))
        else:
            weight = ((length >= extent.least) & (length <= extent.most)).astype(np.float64)
            if self.measured:
                weight *= np.exp(-(((length - self.measured[0]) / self.measured[1]) ** 2) / 2)
            elif extent.estimate:
                weight /= 2 + np.abs(length - extent.estimate)
            weight /= weight.sum()
        with np.errstate(divide="ignore"):
            prior: Floats = np.log(weight * (length > 0))[: LONGEST_FILL + 1]
        return prior


@dataclass(frozen=True)
class Hole:
    """What is searched as one: a place, or several counted ones with no letter between them."""

    places: tuple[Place, ...]

    @property
    def length(self) -> int:
        return sum(place.extent.least for place in self.places)

    @cached_property
    def traced(self) -> bool:
        return any(place.gap.traces for place in self.places)

    def goes_on_into(self, place: Place) -> bool:
        last = self.places[-1]
        touching = last.last == place.first and last.language is place.language
        return touching and last.counted and place.counted and self.length + place.extent.least <= LONGEST_FILL

    def parts_of(self, fill: Fill) -> list[slice]:
        """Each place's letters. An expansion goes with the letter before it, and a miscount to the last place."""
        if len(self.places) == 1:
            return [slice(None)]
        starts, widths = [*fill.in_ink, len(fill.letters)], accumulate(each.extent.least for each in self.places[:-1])
        cuts = fill.cuts or [starts[min(width, fill.width)] for width in widths]
        return [slice(*each) for each in pairwise([0, *cuts, len(fill.letters)])]

    def readings_among(self, found: Sequence[Letters]) -> list[Fill]:
        """The editor's readings. Where a hole has several places, each is set into the best fills of the others."""
        if len(self.places) == 1:
            return list(self.places[0].readings)
        others = [[fill[part] for part in self.parts_of(fill)] for fill in map(Fill, found[:8])]
        choices = [
            [*parts[:at], reading, *parts[at + 1 :]]
            for at, place in enumerate(self.places)
            for reading in place.readings
            for parts in others
        ]
        if all(place.readings for place in self.places):
            choices.append([place.readings[0] for place in self.places])
        return list(dict.fromkeys(map(self._joined, choices)))

    def _joined(self, parts: Sequence[Fill]) -> Fill:
        whole, cuts = sum(parts[1:], parts[0]), tuple(accumulate(len(each.letters) for each in parts[:-1]))
        return whole if tuple(each.stop for each in self.parts_of(whole)[:-1]) == cuts else replace(whole, cuts=cuts)

    def admitted_letters(self) -> Floats:
        """Shape (positions, LETTER_IDS): 0 for a letter that may stand there, and minus infinity for any other.

        The last position is past the longest fill, and so free of traces.
        """
        language, offset = self.places[0].language, 0
        admitted = np.full((LONGEST_FILL + 1, LETTER_IDS), -np.inf)
        admitted[:, language.ids(language.alphabet)] = 0
        for place in self.places:
            for trace in place.gap.traces:
                named = np.isin(np.arange(LETTER_IDS), language.ids(trace.letters))
                admitted[offset + trace.position - 1, named == trace.exclude] = -np.inf
            offset += place.gap.extent.least
        return admitted


def find_places(document: Document, hidden: State, traces: Mapping[int, Sequence[Trace]], page: Page) -> list[Place]:
    """The gaps, and each run of letters in a `hidden` state, in the order of the text and numbered from 1."""
    row = document.written
    entries = np.flatnonzero(row.letter == GAP).tolist()
    found = {(at, at + 1): gap for at, gap in zip(entries, row.gaps, strict=True)}
    for first, last in runs((row.state & hidden > 0) & (row.letter >= FIRST_LETTER)):
        start, end = int(row.start[first]), int(row.end[last - 1])
        # An expansion at either end keeps its parenthesis.
        start -= row.source.startswith("(", max(0, start - 1), start)
        end += row.source.startswith(")", end)
        found[first, last] = Gap(start, end, Extent.exactly(Fill.of(row, first, last).width))
    places = []
    for number, (first, last) in enumerate(sorted(found), 1):
        gap, language = found[first, last], LANGUAGES[row.script[first]]
        if given := (*gap.traces, *traces.get(number, ())):
            gap = replace(gap, traces=_checked(given, gap, language, row.source))
        readings = () if row.letter[first] == GAP else (Fill.of(row, first, last),)
        rest = page.rest_of_line(int(row.start[first]), int(row.end[last - 1]), unknown=gap.extent.most is None)
        place = Place(number, first, last, gap, language, readings, rest_of_line=rest)
        places.append(_measured(place, page) if gap.extent.kind == "unknown" and rest is not None else place)
    return places


def _measured(place: Place, page: Page) -> Place:
    space = page.space(place.gap.start)
    if space and space.loss <= LONGEST_MEASURED * page.mean:
        return replace(place, space=space, measured=(space.loss / page.mean, space.spread / page.mean))
    return replace(place, space=space)


def _checked(traces: Sequence[Trace], gap: Gap, language: Language, source: str) -> tuple[Trace, ...]:
    """The traces in bare letters."""
    checked = []
    possible: dict[int, set[str]] = {}
    for trace in traces:
        letters = [language.bare(character) for character in trace.letters if character.isalpha()]
        if not letters or None in letters:
            problem = (
                f"the trace “{trace.letters}” is not in {language.name} letters. Type it in the script of the text."
            )
            raise NotationError(problem, source, gap.start)
        if not 1 <= trace.position <= gap.extent.least:
            problem = (
                f"this gap ({gap.extent}) takes traces at letters 1 to {gap.extent.least}, and not at {trace.position}."
            )
            raise NotationError(problem, source, gap.start)
        named = set(filter(None, letters))
        left = possible.setdefault(trace.position, set(language.alphabet))
        left &= left - named if trace.exclude else named
        if not left:
            problem = f"the traces leave no letter for position {trace.position} of this gap. Remove one of them."
            raise NotationError(problem, source, gap.start)
        checked.append(replace(trace, letters="".join(sorted(named))))
    return tuple(checked)


def join_places(places: Sequence[Place], apart: Container[int]) -> list[Hole]:
    """No hole runs on into an entry that is `apart`."""
    holes: list[Hole] = []
    for place in places:
        if holes and holes[-1].goes_on_into(place) and place.first not in apart:
            holes[-1] = Hole((*holes[-1].places, place))
        else:
            holes.append(Hole((place,)))
    return holes
