"""What is to be restored in a document: its gaps, and the letters that the editor wants reconsidered."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from kalamos.model.network import Floats
from kalamos.model.tree import Letters
from kalamos.text.alphabet import FIRST_LETTER, GAP, LANGUAGES, LETTER_IDS, Language
from kalamos.text.document import Document, Extent, Gap, State, Trace, runs
from kalamos.text.errors import NotationError

LONGEST_FILL = 35
# The chance that a hole is one letter longer or shorter than stated, and how fast it falls with each further letter.
MISCOUNT, FURTHER_MISCOUNT = 0.05, 0.3


@dataclass(frozen=True)
class Place:
    """One gap of the results: the entries `first:last` of the written row."""

    number: int
    first: int
    last: int
    gap: Gap
    language: Language
    readings: tuple[Letters, ...] = ()
    """The editor's own letters for it, which are scored whether or not the search finds them."""
    divisions: tuple[tuple[int, ...], ...] = ()
    """For each reading, what the editor puts before each letter and after the last."""
    written_lengths: tuple[int, ...] = ()
    """The room that each reading takes. If given, the hole may have been miscounted by as much as they need."""

    @property
    def too_long(self) -> bool:
        extent = self.gap.extent
        return extent.kind == "lines" or (extent.estimate or extent.least) > LONGEST_FILL

    @property
    def counted(self) -> bool:
        return self.gap.extent.kind == "exact" and not self.too_long and not self.written_lengths

    def division_of(self, fill: Letters) -> tuple[int, ...] | None:
        return self.divisions[self.readings.index(fill)] if fill in self.readings else None

    def length_prior(self) -> Floats:
        """The log probability of each length up to LONGEST_FILL, from what the editor says alone."""
        extent = self.gap.extent
        length = np.arange(max(LONGEST_FILL, extent.most or 0) + 1)
        if extent.most is None:
            # A quarter is left for losses that are too long to restore.
            weight = 0.75 / (length + 3) / np.sum(1 / (length[1:] + 3))
        else:
            off = np.maximum(extent.least - length, length - extent.most)
            weight = (off <= 0) / (2 + np.abs(length - extent.estimate) if extent.estimate else 1)
            weight /= weight.sum()
            if self.written_lengths:
                tried = (length >= min(extent.least, *self.written_lengths)) & (
                    length <= max(extent.most, *self.written_lengths)
                )
                weight += (tried & (off > 0)) * MISCOUNT * FURTHER_MISCOUNT ** np.maximum(0, off - 1)
        with np.errstate(divide="ignore"):
            prior: Floats = np.log(weight * (length > 0))[: LONGEST_FILL + 1]
        return prior


@dataclass(frozen=True)
class Hole:
    """What is searched as one: a place, or several counted ones with no letter between them."""

    places: tuple[Place, ...]

    @property
    def length(self) -> int:
        return sum(place.gap.extent.least for place in self.places)

    @property
    def traced(self) -> bool:
        return any(place.gap.traces for place in self.places)

    def goes_on_into(self, place: Place) -> bool:
        last = self.places[-1]
        touching = last.last == place.first and last.language is place.language
        return touching and last.counted and place.counted and self.length + place.gap.extent.least <= LONGEST_FILL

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


def find_places(document: Document, hidden: State, traces: Mapping[int, Sequence[Trace]]) -> list[Place]:
    """The gaps, and each run of letters in a `hidden` state, in the order of the text and numbered from 1."""
    row = document.written
    entries = np.flatnonzero(row.letter == GAP).tolist()
    found = {(at, at + 1): gap for at, gap in zip(entries, row.gaps, strict=True)}
    for first, last in runs((row.state & hidden > 0) & (row.letter >= FIRST_LETTER)):
        start, end = int(row.start[first]), int(row.end[last - 1])
        # An expansion at either end keeps its parenthesis.
        start -= row.source.startswith("(", max(0, start - 1), start)
        end += row.source.startswith(")", end)
        found[first, last] = Gap(start, end, Extent.exactly(last - first))
    places = []
    for number, (first, last) in enumerate(sorted(found), 1):
        gap, language = found[first, last], LANGUAGES[row.script[first]]
        if given := (*gap.traces, *traces.get(number, ())):
            gap = replace(gap, traces=_checked(given, gap, language, row.source))
        place = Place(number, first, last, gap, language)
        if row.letter[first] != GAP:
            reading, division = row.letter[first:last].tolist(), row.boundary[first : last + 1].tolist()
            place = replace(place, readings=(tuple(reading),), divisions=(tuple(division),))
        places.append(place)
    return places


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


def join_places(places: Sequence[Place]) -> list[Hole]:
    holes: list[Hole] = []
    for place in places:
        if holes and holes[-1].goes_on_into(place):
            holes[-1] = Hole((*holes[-1].places, place))
        else:
            holes.append(Hole((place,)))
    return holes
